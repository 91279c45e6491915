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

// A draw that could join a run of merged ones takes a shorter path, which must check no less.
TEST_P(Misuse, OfADrawAfterManyLikeIt) {
  struct Things {
    Pipeline pipeline;
    Buffer vertices, indices;
    Texture tag;
    Group material;
  };
  const Texture canvas = target({1, 1}, Format::rgba32_uint);
  const Texture picture = texture({red}, {1, 1});
  const Group floats = group({sampled(picture)});
  const Point point;
  const auto after_many = [&](const std::function<void(Things&, Draw&)>& change) {
    Things things{point_pipeline(shader.tagged), buffer(Usage::vertex, counting(4)), buffer(Usage::index, counting(4)),
                  tag_texture(1)};
    things.material = group({sampled(things.tag)});
    Draw draw{.pipeline = things.pipeline,
              .groups = {things.material},
              .vertices = things.vertices,
              .constants = point,
              .count = 4};
    return try_run([&](Commands& commands) {
      commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
        for (int count = 0; count < 8; ++count) pass.draw(draw);
        change(things, draw);
        pass.draw(draw);
      });
    });
  };
  expect_misuse(after_many([](Things& things, Draw&) { things.pipeline.reset(); }),
                {"pipeline \"points\" was destroyed"});
  expect_misuse(after_many([](Things& things, Draw&) { things.vertices.reset(); }), {"buffer was destroyed"});
  expect_misuse(after_many([](Things& things, Draw&) { things.material.reset(); }), {"group was destroyed"});
  expect_misuse(after_many([](Things& things, Draw&) { things.tag.reset(); }), {"is dead, because"});
  expect_misuse(after_many([&](Things& things, Draw&) { device.resize(things.vertices, 12).value(); }), {"do not fit"});
  expect_misuse(after_many([](Things&, Draw& draw) { draw.pipeline = {}; }), {"a pipeline is needed"});
  expect_misuse(after_many([](Things&, Draw& draw) { draw.first = 1; }), {"do not fit"});
  expect_misuse(after_many([](Things&, Draw& draw) { draw.constants = {}; }), {"bytes of constants"});
  expect_misuse(after_many([](Things&, Draw& draw) { draw.vertices.streams[0].offset = 2; }), {"not a multiple of 4"});
  expect_misuse(after_many([](Things& things, Draw& draw) { draw.vertices = things.indices; }),
                {"needs Usage::vertex"});
  expect_misuse(after_many([&](Things&, Draw& draw) { draw.groups[0] = floats; }), {"holds (sampler2D)"});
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
  expect_misuse(inside([](Commands&, RenderPass& pass) { pass.set_viewport({}); }), {"is empty"});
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
