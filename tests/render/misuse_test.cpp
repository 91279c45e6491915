// Each mistake gets one sentence, fails its call or its submit, and never reaches the driver.
#include "suite.hpp"

namespace fenceline::test {
namespace {

class Misuse : public Rendering {
 protected:
  Result<Ticket> try_draw(const Draw& draw, Format format = Format::rgba32_uint) {
    const Texture canvas = target({1, 1}, format);
    return try_run([&](Commands& commands) {
      commands.render({.color = {{canvas}}}, [&](RenderPass& pass) { pass.draw(draw); });
    });
  }
  Result<Ticket> try_pass(const RenderPassDesc& desc) {
    return try_run([&](Commands& commands) { commands.render(desc); });
  }
  Result<Ticket> try_copy(const std::function<void(CopyPass&)>& record) {
    return try_run([&](Commands& commands) { commands.copy(record); });
  }
};
FENCELINE_IN_BOTH_MODES(Misuse);

TEST_P(Misuse, OfBufferDescriptions) {
  expect_misuse(device.create_buffer({.name = "empty", .usage = Usage::vertex}),
                {"buffer \"empty\" would have 0 bytes"});
  expect_misuse(device.create_buffer({.usage = Usage::vertex, .size = UINT64_MAX}), {"sizes run from 1 to"});
  expect_misuse(device.create_buffer({.size = 4}), {"Usage::none"});
  expect_misuse(device.create_buffer({.usage = Usage::index, .size = 2, .data = 1U}),
                {"has 2 bytes, but its data has 4"});
}

TEST_P(Misuse, OfTextureDescriptions) {
  expect_misuse(device.create_texture({.name = "huge", .size = {1U << 30, 1}}),
                {"texture \"huge\" would be 1073741824x1"});
  expect_misuse(device.create_texture({}), {"would be 0x0"});
  expect_misuse(device.create_texture({.size = {2, 2}, .data = red}), {"has 4 bytes of data, but takes 16"});
  expect_misuse(device.create_texture({.size = {4, 4}, .mips = 4}), {"4 mips, but 4x4 has 3"});
  expect_misuse(device.create_texture({.size = {4, 2}, .type = TextureType::cube}), {"must be square"});
  expect_misuse(device.create_texture({.size = {4, 4}, .layers = 2}), {"2 layers"});
  expect_misuse(device.create_texture({.size = {4, 4}, .type = TextureType::cube, .layers = 12}), {"6 layers, not 12"});
  EXPECT_TRUE(device.create_texture({.size = {4, 4}, .type = TextureType::cube, .layers = 6}));
  expect_misuse(device.create_texture({.size = {4, 4}, .samples = 4}), {"is multisampled"});
  EXPECT_EQ(device.create_texture({.format = Format::rgb32_float, .size = {1, 1}}).error().code,
            ErrorCode::unavailable);
}

TEST_P(Misuse, OfGroups) {
  const Buffer small = buffer(Usage::uniform, Color{}, "small");
  const Texture picture = texture({red}, {1, 1}, "picture");
  const auto bind = [&](const Binding& binding) { return device.create_group({.bindings = {binding}}); };
  expect_misuse(bind(storage(small)), {"buffer \"small\" needs Usage::storage, but was created with Usage::uniform"});
  expect_misuse(bind(uniform({small, 4})), {"not a multiple of 256"});
  expect_misuse(bind(uniform(small, 32)), {"32 bytes at offset 0 do not fit"});
  expect_misuse(bind(sampled(picture, {}, {0, 2})), {"too few"});
  expect_misuse(bind(sampled(picture, {.compare = Compare::less})), {"no depth format"});
  expect_misuse(bind(sampled({})), {"its handle is null"});
  expect_misuse(device.create_group({}), {"has 0 bindings"});

  const Group whole = group({uniform(small, 16)});
  expect_misuse(device.resize(small, 8), {"do not fit"});
  EXPECT_EQ(device.size_of(small).value(), 16U);
}

TEST_P(Misuse, OfPipelineDescriptions) {
  const auto make = [&](const Shader& vertex, const Shader& fragment, const List<VertexStream>& streams = {},
                        Format format = Format::rgba8_unorm) {
    return device.create_pipeline(
        {.name = "bad", .vertex = vertex, .fragment = fragment, .streams = streams, .color = {{format}}});
  };
  const Words garbage{1, 2, 3, 4, 5, 6};
  expect_misuse(make(shader.color, shader.color), {"pipeline \"bad\": shader \"color.frag\" is not a vertex shader"});
  expect_misuse(make({"garbage", garbage}, shader.color), {"is not SPIR-V"});
  expect_misuse(make(shader.quad, {}), {"the fragment shader is missing"});
  expect_misuse(make(shader.point_vertex, shader.color),
                {"reads \"value\" at location 0, but the streams have 0 attributes"});
  expect_misuse(make(shader.point_vertex, shader.color, {{4, {{Format::r32_float}}}}),
                {"as an integer, but its format is r32_float"});
  expect_misuse(make(shader.point_vertex, shader.color, {{4, {{Format::rg32_uint}}}}), {"inside the stride of 4"});
  expect_misuse(make(shader.quad, shader.color, {}, Format::rgba32_uint), {"as a float"});
  expect_misuse(make(shader.quad, shader.color, {}, Format::depth32_float), {"cannot be a colour target"});
  expect_misuse(make(shader.quad, shader.two_colors),
                {"writes \"second\" at location 1, but the pipeline has 1 colour outputs"});
  expect_misuse(make(shader.quad, shader.point_fragment), {"which \"quad.vert\" writes with another type"});
  const ColorOutput rgba{Format::rgba8_unorm};
  expect_misuse(device.create_pipeline({.vertex = shader.quad, .fragment = shader.color, .color = {rgba, rgba}}),
                {"has no output at location 1"});
  expect_misuse(device.create_pipeline(
                    {.vertex = shader.quad, .fragment = shader.color, .topology = Topology::points, .color = {rgba}}),
                {"must write gl_PointSize"});
}

TEST_P(Misuse, OfDraws) {
  const Pipeline points = point_pipeline();
  const Pipeline tagged = point_pipeline(shader.tagged);
  const Buffer vertices = buffer(Usage::vertex, counting(4), "mesh");
  const Buffer indices = buffer(Usage::index, counting(2), "indices");
  const Texture picture = texture({red}, {1, 1});
  const Group floats = group({sampled(picture)}, "floats");
  const Point point;
  const Draw good{.pipeline = points, .vertices = vertices, .constants = point, .count = 4};
  const auto changed = [&](auto change) {
    Draw draw = good;
    change(draw);
    return try_draw(draw);
  };
  EXPECT_TRUE(try_draw(good));
  expect_misuse(changed([](Draw& draw) { draw.first = 1; }),
                {"20 bytes at offset 0 do not fit in buffer \"mesh\" of 16 bytes"});
  expect_misuse(changed([](Draw& draw) { draw.first = draw.count = UINT32_MAX - 1; }), {"do not fit"});
  expect_misuse(try_draw({.pipeline = points, .vertices = vertices, .constants = point}), {"it has no count"});
  expect_misuse(changed([](Draw& draw) { draw.vertices.streams[0].offset = UINT64_MAX - 3; }), {"do not fit"});
  expect_misuse(changed([&](Draw& draw) { draw.indices = indices; }), {"buffer \"indices\" of 8 bytes"});
  expect_misuse(changed([&](Draw& draw) { draw.vertices = indices; }), {"needs Usage::vertex"});
  expect_misuse(changed([&](Draw& draw) { draw.indirect = vertices; }), {"needs Usage::indirect"});
  expect_misuse(changed([](Draw& draw) { draw.vertices = {}; }), {"a buffer is needed"});
  expect_misuse(changed([](Draw& draw) { draw.constants = {}; }), {"declares 12 bytes of constants, but 0 are given"});
  expect_misuse(changed([&](Draw& draw) { draw.pipeline = tagged; }),
                {"declares (usampler2D) in set 0, but no group is given"});
  expect_misuse(changed([&](Draw& draw) {
                  draw.pipeline = tagged;
                  draw.groups[0] = floats;
                }),
                {"group \"floats\" holds (sampler2D)"});
  expect_misuse(try_draw({.pipeline = add_pipeline()}), {"is a compute pipeline"});
  expect_misuse(try_draw(good, Format::rgba8_unorm), {"was made for the targets (rgba32_uint, no depth, 1 sample)"});
}

TEST_P(Misuse, OfABaseVertexThatNoIndexCanSatisfy) {
  const Pipeline points = point_pipeline();
  const Buffer vertices = buffer(Usage::vertex, counting(4), "mesh");
  const Buffer indices = buffer(Usage::index, 0U);
  const auto from = [&](std::int32_t base_vertex, IndexType type) {
    return try_draw({.pipeline = points,
                     .vertices = vertices,
                     .indices = indices,
                     .index_type = type,
                     .constants = Point{},
                     .count = 1,
                     .base_vertex = base_vertex});
  };
  EXPECT_TRUE(from(3, IndexType::uint32));
  expect_misuse(from(4, IndexType::uint32), {"do not fit in buffer \"mesh\"", "is base_vertex right?"});
  expect_misuse(from(INT32_MAX, IndexType::uint16), {"is base_vertex right?"});
  expect_misuse(from(-65536, IndexType::uint16), {"no 16-bit index can make up for a base_vertex of -65536"});
}

TEST_P(Misuse, OfEnumerators) {
  const auto bad = []<class Enum>(Enum& value) { value = static_cast<Enum>(200); };
  const auto expect_refusal = [&](const auto& result, std::string_view type) {
    expect_misuse(result, {type, " has no value 200"});
  };
  const auto pipeline_with = [&](auto field) {
    std::array<VertexAttribute, 1> attributes{{{Format::r32_uint}}};
    std::array<ColorOutput, 1> color{{{Format::rgba8_unorm}}};
    RenderPipelineDesc desc{
        .vertex = shader.quad, .fragment = shader.color, .streams = {{4, attributes}}, .color = color};
    bad(field(desc, color[0], attributes[0]));
    return device.create_pipeline(desc);
  };
#define FIELD(path)                                                                                           \
  ([]([[maybe_unused]] auto& desc, [[maybe_unused]] auto& color, [[maybe_unused]] auto& attribute) -> auto& { \
    return path;                                                                                              \
  })
  expect_refusal(pipeline_with(FIELD(desc.topology)), "Topology");
  expect_refusal(pipeline_with(FIELD(desc.cull)), "Cull");
  expect_refusal(pipeline_with(FIELD(desc.front)), "Winding");
  expect_refusal(pipeline_with(FIELD(desc.depth.format)), "Format");
  expect_refusal(pipeline_with(FIELD(desc.depth.compare)), "Compare");
  expect_refusal(pipeline_with(FIELD(desc.depth.stencil_back.compare)), "Compare");
  expect_refusal(pipeline_with(FIELD(desc.depth.stencil_front.depth_fail)), "StencilOp");
  expect_refusal(pipeline_with(FIELD(color.format)), "Format");
  expect_refusal(pipeline_with(FIELD(color.blend.alpha.target)), "BlendFactor");
  expect_refusal(pipeline_with(FIELD(color.blend.color.op)), "BlendOp");
  expect_refusal(pipeline_with(FIELD(attribute.format)), "Format");
#undef FIELD

  const Texture picture = texture({red}, {1, 1});
  const auto bind = [&](Sampler sampler) { return device.create_group({.bindings = {sampled(picture, sampler)}}); };
  expect_refusal(bind({.mip = Filter(200)}), "Filter");
  expect_refusal(bind({.wrap_w = Wrap(200)}), "Wrap");
  expect_refusal(bind({.compare = Compare(200)}), "Compare");
  expect_misuse(device.create_group({.bindings = {{.type = BindingType(200), .texture = picture}}}), {"has no type"});
  expect_refusal(device.create_texture({.format = Format(200), .size = {1, 1}}), "Format");
  expect_refusal(device.create_texture({.size = {1, 1}, .type = TextureType(200)}), "TextureType");
  expect_misuse(device.create_texture({.usage = Usage::sampled | Usage(128), .size = {1, 1}}), {"Usage(128)"});
  expect_misuse(device.create_buffer({.usage = Usage(128), .size = 4}), {"Usage(128)"});
  expect_misuse(try_run([](Commands& commands) { (void)commands.transient_buffer(Usage(128), 1U); }), {"Usage(128)"});
  expect_refusal(device.create_surface({{1, 1}, PresentMode(200)}), "PresentMode");
  device.create_surface({{1, 1}})->set_present_mode(PresentMode(200));
  EXPECT_THAT(messages.take(), testing::ElementsAre(testing::HasSubstr("PresentMode has no value 200")));
  EXPECT_FALSE(device.supports(Format(200), Usage::sampled));

  const Buffer words = buffer(Usage::vertex | Usage::index, 0U);
  expect_refusal(try_draw({.pipeline = point_pipeline(),
                           .vertices = words,
                           .indices = words,
                           .index_type = IndexType(200),
                           .constants = Point{},
                           .count = 1}),
                 "IndexType");
}

TEST_P(Misuse, OfAnotherDevicesTicket) {
  Device other = create_test_device({}).value();
  const Ticket foreign = other.begin_commands()->submit().value();
  run([](Commands&) {});
  expect_misuse(device.wait(foreign), {"the ticket belongs to another device"});
  EXPECT_TRUE(device.is_complete(foreign)) << "or a loop would never end";
  EXPECT_THAT(messages.take(), testing::ElementsAre(testing::HasSubstr("is_complete (misuse_test.cpp:")));
  EXPECT_TRUE(device.wait({}));
}

template <class... Passes>
constexpr bool can_be_kept =
    (std::is_move_constructible_v<Passes> || ...) || (std::is_move_assignable_v<Passes> || ...);
static_assert(!can_be_kept<RenderPass, DrawList, ComputePass, CopyPass>);

TEST_P(Misuse, OfAPointerToAPassThatHasEnded) {
  const Buffer words = buffer(Usage::storage, Words{1, 2});
  const Texture canvas = target({1, 1});
  Commands commands = device.begin_commands().value();
  std::vector<std::function<void()>> late;
  commands.copy([&](CopyPass& pass) { late.emplace_back([&] { pass.copy(words, {words, 4}, 4); }); });
  commands.compute({}, [&](ComputePass& pass) { late.emplace_back([&] { pass.dispatch({}); }); });
  commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
    late.emplace_back([&] { pass.draw({}); });
    late.emplace_back([&] { pass.set_scissor({}); });
    pass.draw_list([&](DrawList& list) { late.emplace_back([&] { list.add({}); }); });
  });
  for (const auto& call : late) {
    call();
    EXPECT_THAT(messages.take(), testing::ElementsAre(testing::HasSubstr("its pass has ended")));
  }
  commands.submit().value();
  EXPECT_THAT(contents(words), testing::ElementsAre(1, 2));
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_P(Misuse, OfWhatHasBeenMovedFrom) {
  Commands commands = device.begin_commands().value();
  Commands taker = std::move(commands);
  commands.copy([](CopyPass&) { ADD_FAILURE(); });
  EXPECT_THAT(messages.take(), testing::ElementsAre(testing::HasSubstr("moved from")));
  expect_misuse(commands.submit(), {"moved from"});
  taker.append(std::move(commands));
  expect_misuse(taker.submit(), {"append", "moved from"});

  Buffer words = buffer(Usage::storage, 1U);
  Readback readback = device.read(words).value();
  const Readback kept = std::move(readback);
  EXPECT_THAT(readback.wait().error().message, testing::HasSubstr("moved from"));
  const Buffer owner = std::move(words);
  expect_misuse(device.write(words, 1U), {"moved from"});

  Surface surface = device.create_surface({{1, 1}}).value();
  const Surface shown = std::move(surface);
  expect_misuse(device.begin_frame(surface), {"moved from"});
}
// NOLINTEND(bugprone-use-after-move)

TEST_P(Misuse, OfClears) {
  const Texture bytes = target({1, 1}, Format::rgba8_uint);
  const std::array<std::uint32_t, 4> small{1, 2, 3, 4};
  expect_misuse(try_pass({.color = {{.target = bytes, .clear_integers = {{256}}}}}), {"that can hold its values"});
  expect_misuse(try_pass({.color = {{.target = bytes, .clear = Color{}, .clear_integers = small}}}),
                {"the place of clear"});
  expect_misuse(try_pass({.color = {{.target = target({1, 1}), .clear_integers = small}}}), {"is rgba8_unorm"});
  expect_misuse(try_pass({.depth = {.target = target({1, 1}, Format::depth32_float), .clear_stencil = 1}}),
                {"has no stencil"});
}

TEST_P(Misuse, OfBindingsThatHaveTheRightTypeAlone) {
  const Pipeline tinted = quad_pipeline(shader.uniform);
  const Buffer tint = buffer(Usage::uniform, Color{});
  const Group tints = group({uniform(tint)}, "tints");
  const Quad quad;
  const Draw draw{.pipeline = tinted, .groups = {tints}, .constants = quad, .count = 6};
  EXPECT_TRUE(try_draw(draw, Format::rgba8_unorm));
  device.resize(tint, 12).value();
  expect_misuse(try_draw(draw, Format::rgba8_unorm),
                {"declares 16 bytes at set 0, binding 0, but group \"tints\" has 12 bytes there"});

  const Pipeline invert = device.create_pipeline({.compute = shader.invert}).value();
  const Texture source = texture({red}, {1, 1});
  const Texture wide =
      device.create_texture({.usage = Usage::storage, .format = Format::rgba16_float, .size = {1, 1}}).value();
  expect_misuse(try_run([&](Commands& commands) {
                  commands.compute("invert", [&](ComputePass& pass) {
                    pass.dispatch({invert, {group({sampled(source)}), group({storage(wide)})}});
                  });
                }),
                {"declares rgba8_unorm at set 1, binding 0", "has rgba16_float there"});
}

TEST_P(Misuse, OfPasses) {
  const Texture canvas = target({2, 2});
  const Texture depth = target({4, 4}, Format::depth32_float);
  expect_misuse(try_pass({}), {"needs one or a depth target"});
  expect_misuse(try_pass({.color = {{texture({red}, {1, 1})}}}), {"needs Usage::target"});
  expect_misuse(try_pass({.color = {{canvas}}, .depth = {depth}}), {"is 4x4, but the pass's first target is 2x2"});
  expect_misuse(try_pass({.color = {{depth}}}), {"has a depth format"});
  expect_misuse(try_pass({.color = {{canvas}, {canvas}}}), {"is given twice"});
  expect_misuse(try_pass({.color = {{.target = canvas, .mip = 1}}}), {"has no mip 1"});
  expect_misuse(try_pass({.color = {{.target = canvas, .resolve = target({2, 2})}}}), {"cannot be resolved"});

  const Pipeline textured = quad_pipeline(shader.sample);
  const Group itself = group({sampled(canvas)});
  const auto inside = [&](const std::function<void(Commands&, RenderPass&)>& record) {
    return try_run([&](Commands& commands) {
      commands.render({.color = {{canvas}}}, [&](RenderPass& pass) { record(commands, pass); });
    });
  };
  expect_misuse(inside([&](Commands&, RenderPass& pass) {
                  pass.draw({.pipeline = textured, .groups = {GroupHandle(), itself}, .constants = Quad{}, .count = 6});
                }),
                {"which this pass draws to"});
  expect_misuse(inside([](Commands& commands, RenderPass&) { commands.copy([](CopyPass&) {}); }), {"inside a pass"});
  expect_misuse(inside([](Commands&, RenderPass& pass) { pass.set_viewport({0, 0, 1U << 20, 1}); }),
                {"beyond the device's limit"});
}

TEST_P(Misuse, OfCopies) {
  const Buffer words = buffer(Usage::storage, counting(8));
  const Texture picture = texture({red}, {1, 1});
  expect_misuse(device.write({words, 30}, 1U), {"4 bytes at offset 30 do not fit"});
  expect_misuse(device.write(picture, {}, counting(2)), {"takes 4 bytes, but the data has 8"});
  expect_misuse(device.read(picture, {.offset = {1, 0}}), {"does not fit in mip 0"});
  expect_misuse(device.read({words, 32}), {"do not fit"});
  expect_misuse(device.read(target({1, 1}, Format::rgba8_unorm, 4)), {"resolve it"});
  expect_misuse(try_copy([&](CopyPass& pass) { pass.copy(words, {words, 4}, 8); }), {"overlap"});
  expect_misuse(try_copy([&](CopyPass& pass) { pass.copy({words, 4}, picture, {}); }), {"not a multiple of 16"});
  expect_misuse(try_copy([&](CopyPass& pass) { pass.copy(picture, {}, picture, {}); }), {"two textures"});
}

TEST_P(Misuse, AWriteThatAResizeWouldLose) {
  const Pipeline add = add_pipeline();
  const Buffer source = buffer(Usage::storage, counting(4), "source");
  const Buffer result = buffer(Usage::storage, Words(4), "result");
  const Group both = group({storage(source), storage(result)});
  const auto add_then_resize = [&](BufferHandle resized) {
    return try_run([&](Commands& commands) {
      commands.compute("add", [&](ComputePass& pass) { pass.dispatch({add, {both}, 1U}); });
      device.resize(resized, 64).value();
    });
  };
  EXPECT_TRUE(add_then_resize(source));
  expect_misuse(add_then_resize(result), {"buffer \"result\" was resized after these commands wrote to it"});
  expect_misuse(try_copy([&](CopyPass& pass) {
                  pass.write(source, 1U);
                  device.resize(source, 128).value();
                }),
                {"buffer \"source\" was resized"});
}

TEST_P(Misuse, OfFrames) {
  Surface surface = device.create_surface({{2, 2}}).value();
  Frame frame = device.begin_frame(surface).value();
  expect_misuse(device.begin_frame(surface), {"still open"});
  expect_misuse(try_pass({.color = {{frame.backbuffer()}}}), {"must be appended to its frame"});
  frame.present().value();
  expect_misuse(frame.present(), {"already been submitted"});
  expect_misuse(try_pass({.color = {{frame.backbuffer()}}}), {"texture \"backbuffer\" was destroyed"});
  expect_misuse(device.create_surface({{1U << 20, 1}}), {"cannot be 1048576x1"});
}

}  // namespace
}  // namespace fenceline::test
