// Conventions, targets and fixed-function state.
#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Raster = Rendering;
FENCELINE_IN_BOTH_MODES(Raster);

void fill(RenderPass& pass, PipelineHandle pipeline, Pixel color, float depth = 0,
          std::array<float, 4> corners = {-1, -1, 1, 1}) {
  pass.draw({.pipeline = pipeline, .constants = Quad{corners, color_of(color), depth}, .count = 6});
}

TEST_P(Raster, ClipSpaceYPointsUp) {
  const Pipeline flat = quad_pipeline(shader.color);
  EXPECT_THAT(paint({2, 2}, [&](RenderPass& pass) { fill(pass, flat, red, 0, {0, 0, 1, 1}); }),
              ElementsAre(black, red, black, black));
}

TEST_P(Raster, CounterClockwiseFacesTheViewer) {
  const auto drawn = [&](Cull cull, Winding front) {
    const Pipeline flat = quad_pipeline(shader.color, {.cull = cull, .front = front});
    return paint({1, 1}, [&](RenderPass& pass) { fill(pass, flat, red); })[0] == red;
  };
  EXPECT_TRUE(drawn(Cull::back, Winding::counter_clockwise));
  EXPECT_FALSE(drawn(Cull::front, Winding::counter_clockwise));
  EXPECT_FALSE(drawn(Cull::back, Winding::clockwise));
}

TEST_P(Raster, DrawsStripsAndLines) {
  const Pipeline strip = quad_pipeline(shader.color, {.topology = Topology::triangle_strip});
  const Buffer restarted = buffer(Usage::index, Words{0, 1, UINT32_MAX, 2, 3});
  const Quad whole{.color = color_of(red)};
  EXPECT_THAT(paint({2, 2}, [&](RenderPass& pass) { pass.draw({.pipeline = strip, .constants = whole, .count = 4}); }),
              Each(red));
  EXPECT_THAT(paint({2, 2},
                    [&](RenderPass& pass) {
                      pass.draw({.pipeline = strip, .indices = restarted, .constants = whole, .count = 5});
                    }),
              Each(black));
  for (const Topology topology : {Topology::lines, Topology::line_strip}) {
    const Pipeline lines = quad_pipeline(shader.color, {.topology = topology});
    EXPECT_THAT(paint({2, 2},
                      [&](RenderPass& pass) {
                        pass.draw({.pipeline = lines, .constants = Quad{{-2, -0.5, 2, 1}, whole.color}, .count = 2});
                      }),
                ElementsAre(black, black, red, red));
  }
}

TEST_P(Raster, ViewportAndScissorCountFromTheTopLeft) {
  const Pipeline flat = quad_pipeline(shader.color);
  EXPECT_THAT(paint({2, 2},
                    [&](RenderPass& pass) {
                      pass.set_viewport({1, 0, 1, 1});
                      fill(pass, flat, red);
                      pass.set_viewport({0, 0, 2, 2});
                      pass.set_scissor({-5, 1, 6, UINT32_MAX});
                      fill(pass, flat, green);
                      pass.set_scissor({2, 0, 9, 9});
                      fill(pass, flat, blue);
                    }),
              ElementsAre(black, red, green, black));
}

TEST_P(Raster, KeepsATargetThatIsNotCleared) {
  const Pipeline flat = quad_pipeline(shader.color);
  const Texture canvas = target({2, 1});
  run([&](Commands& commands) {
    commands.render({.color = {{canvas, color_of(blue)}}});
    commands.render({.color = {{canvas}}}, [&](RenderPass& pass) { fill(pass, flat, red, 0, {0, -1, 1, 1}); });
  });
  EXPECT_THAT(texels(canvas), ElementsAre(blue, red));
}

TEST_P(Raster, BlendsAndMasks) {
  const Pipeline opaque = quad_pipeline(shader.color);
  const auto over_blue = [&](ColorOutput output, Pixel color) {
    const Pipeline blended = quad_pipeline(shader.color, {.color = {output}});
    return paint({1, 1}, [&](RenderPass& pass) {
      fill(pass, opaque, blue);
      fill(pass, blended, color);
    })[0];
  };
  EXPECT_THAT(over_blue({Format::rgba8_unorm, alpha_blend}, {255, 0, 0, 64}), is_near({64, 0, 191, 255}));
  EXPECT_EQ(over_blue({Format::rgba8_unorm, additive_blend}, red), (Pixel{255, 0, 255, 255}));
  EXPECT_THAT(over_blue({Format::rgba8_unorm, {{BlendFactor::one, BlendFactor::one, BlendOp::reverse_subtract}}},
                        {0, 0, 55, 9}),
              is_near({0, 0, 200, 9}));
  EXPECT_EQ(over_blue({.format = Format::rgba8_unorm, .write_mask = 0b0001}, {255, 255, 0, 0}),
            (Pixel{255, 0, 255, 255}));
}

TEST_P(Raster, EncodesSrgbTargets) {
  const Pipeline flat = quad_pipeline(shader.color, {.color = {{Format::bgra8_srgb}}});
  const Texture canvas = target({1, 1}, Format::bgra8_srgb);
  run([&](Commands& commands) {
    commands.render({.color = {{canvas}}}, [&](RenderPass& pass) { fill(pass, flat, {128, 0, 0, 128}); });
  });
  EXPECT_THAT(texels(canvas)[0], is_near({0, 0, 188, 128}));
}

TEST_P(Raster, WritesSeveralTargets) {
  const Pipeline both = quad_pipeline(shader.two_colors, {.color = {{Format::rgba8_unorm}, {Format::rgba32_float}}});
  const Texture first = target({1, 1});
  const Texture second = target({1, 1}, Format::rgba32_float);
  run([&](Commands& commands) {
    commands.render({.color = {{first}, {second}}}, [&](RenderPass& pass) { fill(pass, both, red); });
  });
  EXPECT_THAT(texels(first), Each(red));
  EXPECT_THAT(texels<float>(second), ElementsAre(0, 0, 2, 2));
}

TEST_P(Raster, TestsDepthFromZeroToOne) {
  const Pipeline tested = quad_pipeline(shader.color, {.depth = {Format::depth32_float, Compare::less}});
  const Pipeline read_only = quad_pipeline(shader.color, {.depth = {Format::depth32_float, Compare::less, false}});
  const Texture canvas = target({2, 1});
  const Texture depth = target({2, 1}, Format::depth32_float);
  run([&](Commands& commands) {
    commands.render({.color = {{canvas}}, .depth = {depth, 1.0F}}, [&](RenderPass& pass) {
      fill(pass, tested, red, 0.25F, {-1, -1, 0, 1});
      fill(pass, read_only, blue, 0.3F);
      fill(pass, tested, green, 0.5F);
      fill(pass, tested, white, -0.1F);
    });
  });
  EXPECT_THAT(texels(canvas), ElementsAre(red, green));
  EXPECT_THAT(texels<float>(depth), ElementsAre(0.25F, 0.5F));
}

TEST_P(Raster, BiasesDepthInADepthOnlyPass) {
  const Pipeline biased = quad_pipeline({}, {.depth = {.format = Format::depth16_unorm, .bias = 1000}});
  const Texture depth = target({2, 1}, Format::depth16_unorm);
  run([&](Commands& commands) {
    commands.render({.depth = {depth, 1.0F}}, [&](RenderPass& pass) { fill(pass, biased, red, 0.5F); });
  });
  // One step of bias is one or two steps of the format.
  EXPECT_THAT(texels<std::uint16_t>(depth), Each(testing::AllOf(testing::Ge(33760), testing::Le(34775))));
}

TEST_P(Raster, TestsStencil) {
  constexpr Format format = Format::depth32_float_stencil8;
  const Pipeline mark =
      quad_pipeline(shader.color, {.depth = {.format = format, .stencil_front = {.pass = StencilOp::replace}}});
  const Pipeline inside = quad_pipeline(shader.color, {.depth = {.format = format, .stencil_front = {Compare::equal}}});
  const Texture canvas = target({3, 1});
  const Texture stencil = target({3, 1}, format);
  run([&](Commands& commands) {
    commands.render({.color = {{canvas}}, .depth = {stencil, 1.0F, 2}}, [&](RenderPass& pass) {
      pass.set_stencil_reference(7);
      fill(pass, mark, red, 0, {-1, -1, 0.3F, 1});
      fill(pass, inside, green, 0, {-0.3F, -1, 1, 1});
      pass.set_stencil_reference(2);
      fill(pass, inside, blue);
    });
  });
  EXPECT_THAT(texels(canvas), ElementsAre(red, green, blue));
}

TEST_P(Raster, APlainTargetBlendsAndResolvesWithNoConversion) {
  for (const std::uint32_t count : {1U, 4U}) {
    const Pipeline add =
        quad_pipeline(shader.color, {.color = {{Format::rgba8_unorm, additive_blend}}, .samples = count});
    const Texture canvas = target({1, 1}, Format::rgba8_srgb);
    const Texture samples = target({1, 1}, Format::rgba8_srgb, 4);
    ColorTarget color{.target = count == 1 ? canvas : samples, .clear = color_of({10, 20, 30, 0}), .plain = true};
    if (count > 1) color.resolve = canvas;
    run([&](Commands& commands) {
      commands.render({.color = {color}}, [&](RenderPass& pass) { fill(pass, add, {100, 100, 100, 255}); });
    });
    EXPECT_THAT(texels(canvas), ElementsAre(is_near({110, 120, 130, 255})));
  }
}

TEST_P(Raster, ResolvesFourSamples) {
  ASSERT_TRUE(device.supports(Format::rgba8_unorm, Usage::target, 4));
  EXPECT_FALSE(device.supports(Format::rgba8_unorm, Usage::target, 3));
  const Pipeline flat = quad_pipeline(shader.color, {.depth = {Format::depth32_float}, .samples = 4});
  const Texture samples = target({2, 1}, Format::rgba8_unorm, 4);
  const Texture depth = target({2, 1}, Format::depth32_float, 4);
  const Texture canvas = target({2, 1});
  run([&](Commands& commands) {
    commands.render({.color = {{.target = samples, .clear = Color{}, .resolve = canvas, .store = false}},
                     .depth = {.target = depth, .clear = 1.0F, .store = false}},
                    [&](RenderPass& pass) { fill(pass, flat, white, 0, {-1, -1, 0.5F, 1}); });
  });
  EXPECT_THAT(texels(canvas), ElementsAre(white, is_near({128, 128, 128, 255})));
}

}  // namespace
}  // namespace fenceline::test
