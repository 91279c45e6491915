// Shaders as people have them, which know nothing of the engine.
#include <apart.frag.hlsl.hpp>
#include <arrays.frag.hpp>
#include <corners.vert.hpp>
#include <counted.frag.hpp>
#include <linked.spv.hpp>
#include <most_constants.frag.hpp>
#include <narrow.frag.hpp>
#include <optimised/special.comp.hpp>
#include <packed.frag.hpp>
#include <packed.vert.hpp>
#include <placed.vert.hpp>
#include <random>
#include <screen.vert.hpp>
#include <shaders/special.comp.hpp>
#include <sharing.frag.hpp>

#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::ElementsAre;

constexpr Sampler clamped{.magnify = Filter::nearest, .minify = Filter::nearest, .wrap_u = Wrap::clamp};
constexpr Sampler repeated{.magnify = Filter::nearest, .minify = Filter::nearest};

class Shaders : public Rendering {
 protected:
  Result<Pipeline> try_pipeline(const Shader& fragment, const Shader& vertex = shaders::screen_vert) {
    return device.create_pipeline({.vertex = vertex, .fragment = fragment, .color = {{Format::rgba8_unorm}}});
  }

  // What a draw gives alone, which it must also give at the end of a run.
  Pixel color_from(Draw draw) {
    draw.count = 3;
    const auto last_of = [&](std::uint32_t count) {
      return paint({1, 1}, [&](RenderPass& pass) {
        for (std::uint32_t index = 0; index < count; ++index) pass.draw(draw);
      })[0];
    };
    EXPECT_EQ(last_of(long_run), last_of(1));
    return last_of(1);
  }

  Result<Ticket> try_draw(Draw draw) {
    draw.count = 3;
    const Texture canvas = target({1, 1});
    return try_run([&](Commands& commands) {
      commands.render({.color = {{canvas}}}, [&](RenderPass& pass) { pass.draw(draw); });
    });
  }

  Texture shade(std::uint8_t value) { return texture({{value, 0, 0, 0}}, {1, 1}); }

  // Beyond its right edge, a clamping sampler sees 200, and a repeating one 100.
  Texture pair = texture({{100, 0, 0, 0}, {200, 0, 0, 0}}, {2, 1});
  Texture depths = device.create_texture({.format = Format::depth32_float, .size = {1, 1}, .data = 0.75F}).value();
  Group shadow = group({sampled(depths, {.compare = Compare::less})});
};
FENCELINE_IN_BOTH_MODES(Shaders);

TEST_P(Shaders, TakeAnInputThatIsNarrowerOrNeverRead) {
  EXPECT_THAT(color_from({try_pipeline(shaders::narrow_frag).value()}), is_near({51, 102, 0, 255}));
}

TEST_P(Shaders, TakeHlslWithSamplersApartFromTextures) {
  const Pipeline pipeline = try_pipeline(shaders::apart_frag_hlsl).value();
  const Group both = group({sampled(pair, clamped).at(1), sampled(pair, clamped), sampler(repeated).at(7)});
  EXPECT_THAT(color_from({pipeline, {both, shadow}}), is_near({200, 100, 153, 102}));
  const Group swapped = group({sampled(pair, repeated).at(1), sampled(pair), sampled(pair, clamped).at(7)});
  EXPECT_THAT(color_from({pipeline, {swapped, shadow}}), is_near({100, 200, 153, 102}));

  expect_misuse(try_draw({pipeline, {both, group({sampled(depths)})}}),
                {"(sampler2DShadow) in set 1", "needs Sampler::compare"});
  expect_misuse(try_draw({pipeline, {group({sampled(pair).at(1), sampled(pair)}), shadow}}),
                {"(sampler2D at 1, texture2D, sampler at 7)", "holds (sampler2D at 1, sampler2D)", "binding 7"});
}

TEST_P(Shaders, ChooseAnEntryPointOfAModuleWithSeveral) {
  const auto entry = [](std::string_view name) { return Shader{"linked", shaders::linked_spv.spirv, name}; };
  EXPECT_THAT(color_from({try_pipeline(entry(""), entry("")).value()}), is_near({51, 102, 0, 255}));
  const Group both = group({sampled(pair, clamped).at(1), sampled(pair), sampler(repeated).at(7)});
  EXPECT_THAT(color_from({try_pipeline(entry("shade"), entry("main")).value(), {both, shadow}}),
              is_near({200, 100, 153, 102}));
  expect_misuse(try_pipeline(entry("light")), {R"(no fragment entry point "light")", R"("main", "shade")"});
}

TEST_P(Shaders, TakeArraysGapsCubeArraysAndFourSets) {
  const Pipeline pipeline = try_pipeline(shaders::arrays_frag).value();
  const std::array pictures{shade(10), shade(20), shade(30)};
  const std::array tints{buffer(Usage::uniform, Color{0}), buffer(Usage::uniform, Color{0.6F})};
  std::array<Pixel, 12> faces{};
  for (std::uint8_t face = 0; face < 12; ++face) faces[face] = {face, 0, 0, 0};
  const Texture cubes = device
                            .create_texture({.format = Format::rgba8_unorm,
                                             .size = {1, 1},
                                             .type = TextureType::cube_array,
                                             .layers = 12,
                                             .data = faces})
                            .value();
  const Group first = group({sampled(pictures[0]).at(2), sampled(pictures[1]).at(2), sampled(pictures[2]).at(2),
                             uniform(tints[0]).at(300), uniform(tints[1]).at(300)});
  const Group second = group({sampled(pair)});
  const Group third = group({sampler(repeated), sampler(clamped).at(0)});
  const Group fourth = group({sampled(cubes).at(1)});
  for (std::uint32_t picked = 0; picked < 3; ++picked) {
    EXPECT_THAT(color_from({.pipeline = pipeline, .groups = {first, second, third, fourth}, .constants = picked}),
                is_near({static_cast<std::uint8_t>(10 + 10 * picked), 200, 153, 9}, 0));
  }
  expect_misuse(
      try_draw(
          {.pipeline = pipeline, .groups = {first, second, group({sampler(), sampler()}), fourth}, .constants = 0U}),
      {"declares (sampler[2]) in set 2", "holds (sampler, sampler)"});
}

TEST_P(Shaders, TakeSparseAttributesComponentsAndScalarLayout) {
  const auto with = [&](std::uint32_t position, std::uint32_t shades) {
    return device.create_pipeline(
        {.vertex = shaders::packed_vert,
         .fragment = shaders::packed_frag,
         .streams = {{4, {{Format::rgba8_unorm, 0, shades}}}, {8, {{Format::rg32_float, 0, position}}}},
         .color = {{Format::rgba8_unorm}}});
  };
  const Buffer positions = buffer(Usage::vertex, std::array<float, 6>{-1, -1, 3, -1, -1, 3});
  const Buffer shades = buffer(Usage::vertex, std::vector(3, Pixel{10, 20, 30, 40}));
  const Buffer scalars = buffer(Usage::uniform, std::array<float, 7>{0, 0, 0, 0, 0, 0.2F, 0});
  EXPECT_THAT(color_from({with(3, 9).value(), {group({uniform(scalars)})}, {shades, positions}}),
              is_near({10, 20, 30, 51}));
  expect_misuse(with(3, 8), {R"(reads "shades" at location 9)"});
  expect_misuse(with(9, 9), {"two attributes are at location 9"});
  expect_misuse(with(3, 999), {"an attribute is at location 999"});
}

TEST_P(Shaders, TakeSpecializationConstantsOptimisedOrNot) {
  for (const Shader& special : {shaders::special_comp, optimised::special_comp}) {
    const auto with = [&](const List<Specialization, max_braced_items>& values) {
      return device.create_pipeline({.compute = special, .specialization = values});
    };
    const Buffer source = buffer(Usage::uniform, std::array<Color, 5>{{{1}, {2}, {3}, {4}, {5}}});
    const Buffer results = buffer(Usage::storage, std::array<float, 4>{});
    const Group both = group({uniform(source), storage(results)});
    try_dispatch({with({}).value(), {both}}).value();
    EXPECT_THAT(contents<float>(results), ElementsAre(3, 0, 0, 0));
    try_dispatch({with({{1, 4}, {2, 10}, {3, true}, {4, 7.0}, {7, 3U}, {99, 0.5F}}).value(), {both}}).value();
    EXPECT_THAT(contents<float>(results), ElementsAre(107, 107, 107, 0));

    expect_misuse(try_dispatch({with({{1, 5}}).value(), {both}}), {"declares 96 bytes at set 0, binding 0"});
    expect_misuse(with({{1, -1}}), {"an array whose length is not from 1"});
    expect_misuse(with({{7, 0}}), {"a workgroup of 0x1x1"});
    expect_misuse(with({{7, 5000}}), {"a workgroup of 5000x1x1 is too large"});
    expect_misuse(with({{2, 1}, {2, 1}}), {"constant 2 is given twice"});
    for (const Specialization value : {Specialization(1, 0.5), {1, 1LL << 31}, {2, 1e300}, {3, 2}, {4, -1}})
      expect_misuse(with({value}), {"specialization constant", "cannot hold the value"});
  }
}

TEST_P(Shaders, ReadTheLastOfTheMostConstants) {
  struct {
    std::array<std::uint32_t, 4> picked{62};
    std::array<Color, 63> colors;
  } constants;
  static_assert(sizeof constants == max_constants_bytes);
  constants.colors[62] = color_of(green);
  EXPECT_EQ(color_from({.pipeline = try_pipeline(shaders::most_constants_frag).value(), .constants = constants}),
            green);
}

TEST_P(Shaders, IndexTheirConstantsByVertex) {
  const std::array<float, 12> corners{-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1};
  const Pipeline pipeline = try_pipeline(shaders::narrow_frag, shaders::corners_vert).value();
  EXPECT_THAT(color_from({.pipeline = pipeline, .constants = corners}), is_near({255, 255, 0, 255}));
}

TEST_P(Shaders, ShareABindingsSamplerWithOtherTextures) {
  const Texture numbers = shade(7);
  const Binding picture = sampled(pair, clamped).at(1);
  const Group all = group({sampled(numbers), picture, picture, picture});
  EXPECT_THAT(color_from({try_pipeline(shaders::sharing_frag).value(), {all}}), is_near({150, 200, 7, 204}));
  expect_misuse(device.create_group({.bindings = {picture, sampler().at(1)}}),
                {"two kinds of entry at binding 1", "sampled"});
}

TEST_P(Shaders, WriteFromEachDrawOfARun) {
  const Pipeline pipeline = try_pipeline(shaders::counted_frag).value();
  const Buffer counter = buffer(Usage::storage, 0U);
  (void)color_from({pipeline, {group({storage(counter)})}});
  EXPECT_THAT(contents(counter), ElementsAre(long_run + 2));
}

TEST_P(Shaders, AGroupListsItsBindingsInOrder) {
  expect_misuse(device.create_group({.bindings = {sampler().at(3), sampler().at(1)}}), {"binding 1 out of place"});
  expect_misuse(device.create_group({.bindings = {sampler().at(max_binding_number), sampler()}}), {"binding 65536"});
  const Binding s = sampler();
  expect_misuse(device.create_group({.bindings = {s, s, s, s, s, s, s, s, s, s, s, s, s, s, s, s, s,
                                                  s, s, s, s, s, s, s, s, s, s, s, s, s, s, s, s}}),
                {"33 bindings", "use a vector"});
}

// Slanted triangles under a transform in which every bit of rounding counts.
class PrePass : public Shaders {
 protected:
  struct Object {
    std::array<float, 16> model;
    std::array<float, 4> bend;
  };
  static constexpr Extent size{64, 64};

  PrePass() {
    std::mt19937 random(1);
    const auto some = [&](float reach) { return std::uniform_real_distribution(-reach, reach)(random); };
    for (Object& object : objects) {
      for (std::size_t cell = 0; cell < 16; ++cell)
        object.model[cell] = (cell % 5 == 0 ? 1 : 0) + some(cell % 4 < 2 ? 0.6F : 0.1F);
      object.bend = {some(0.3F), some(0.3F), some(0.3F), some(0.3F)};
    }
  }

  Pipeline pipeline(const Shader& fragment, DepthState state) {
    const ColorOutput color{Format::rgba8_unorm};
    return device
        .create_pipeline({.vertex = shaders::placed_vert,
                          .fragment = fragment,
                          .streams = {{12, {{Format::rgb32_float}}}},
                          .color = std::span(&color, fragment.spirv.empty() ? 0 : 1),
                          .depth = state})
        .value();
  }

  // A change of state between draws keeps them from being merged.
  void draw_all(RenderPass& pass, PipelineHandle with, bool apart) {
    for (const Object& object : objects) {
      if (apart) pass.set_stencil_reference(0);
      pass.draw({.pipeline = with, .groups = {camera, material}, .vertices = mesh, .constants = object, .count = 3});
    }
  }

  std::array<Object, 3 * long_run> objects{};
  Texture depth = target(size, Format::depth32_float);
  Texture canvas = target(size);
  Buffer mesh = buffer(Usage::vertex, std::array{-0.3F, -0.3F, 0.3F, 0.3F, -0.2F, 0.7F, 0.0F, 0.3F, 0.5F});
  Buffer view = buffer(Usage::uniform, std::array{1.1F, 0.1F, 0.01F, 0.07F, -0.1F, 0.9F, 0.03F, 0.0F, 0.0F, 0.0F, 0.7F,
                                                  0.3F, 0.0F, 0.0F, 0.1F, 1.0F});
  Buffer numbers = buffer(Usage::uniform, std::array{1.0F, 1.0F, 1.0F, 1.0F, 0.93F});
  Group camera = group({uniform(view)});
  // No pipeline here reads the first entry, so it may name what the pass draws to.
  Group material = group({sampled(depth), uniform(numbers)});
};
FENCELINE_IN_BOTH_MODES(PrePass);

TEST_P(PrePass, LeavesDepthsThatAnyFormOfAnotherPipelineMeets) {
  const Pipeline depth_only = pipeline({}, {Format::depth32_float});
  const Pipeline equal = pipeline(shaders::narrow_frag, {Format::depth32_float, Compare::equal, false});
  for (const bool first_apart : {false, true}) {
    Frame frame = device.begin_frame().value();
    frame.render({.depth = {depth, 1.0F}}, [&](RenderPass& pass) { draw_all(pass, depth_only, first_apart); });
    frame.render({.color = {{canvas, Color{}}}, .depth = {depth}},
                 [&](RenderPass& pass) { draw_all(pass, equal, !first_apart); });
    frame.present().value();
    EXPECT_EQ(device.last_frame().merged_draws > 0, device.info().backend == "vulkan" && GetParam() == Mode::fast);

    std::vector<Pixel> expected;
    for (const float value : texels<float>(depth)) expected.push_back(value < 1 ? Pixel{255, 255, 0, 255} : black);
    EXPECT_GT(std::ranges::count(expected, Pixel{255, 255, 0, 255}), 1000);
    EXPECT_TRUE(texels(canvas) == expected);
  }
}

using PipelineCache = OwnDevice;
FENCELINE_IN_BOTH_MODES(PipelineCache);

TEST_P(PipelineCache, IsTakenBackWholeOrIgnored) {
  const auto works_with = [&](Bytes cache) {
    DeviceDesc wanted = desc();
    wanted.pipeline_cache = cache;
    Helpers helpers(open(wanted));
    const Buffer numbers = helpers.buffer(Usage::storage, counting(4));
    helpers.try_dispatch({helpers.add_pipeline(), {helpers.group({storage(numbers), storage(numbers)})}, 5U}).value();
    EXPECT_EQ(helpers.contents(numbers), counting(4, 5));
    return helpers.device.pipeline_cache().value();
  };
  const std::vector<std::byte> saved = works_with({});
  EXPECT_FALSE(saved.empty());
  works_with(saved);
  works_with(std::span(saved).first(saved.size() / 2));
  works_with(noise(300));
}

}  // namespace

}  // namespace fenceline::test
