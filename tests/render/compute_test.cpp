#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Compute = Rendering;
FENCELINE_IN_BOTH_MODES(Compute);

TEST_P(Compute, EachDispatchSeesTheOneBefore) {
  const Pipeline add = add_pipeline();
  const Buffer a = buffer(Usage::storage, counting(64));
  const Buffer b = buffer(Usage::storage, Words(64));
  const Group forth = group({storage(a), storage(b)});
  const Group back = group({storage(b), storage(a)});
  run([&](Commands& commands) {
    commands.compute("ping-pong", [&](ComputePass& pass) {
      for (std::uint32_t step = 1; step <= 10; ++step) pass.dispatch({add, {step % 2 == 1 ? forth : back}, step, {16}});
    });
  });
  EXPECT_EQ(contents(a), counting(64, 55));
}

TEST_P(Compute, TakesItsSizeFromABufferThatAnotherDispatchWrote) {
  const Pipeline add = add_pipeline();
  const Buffer sizes = buffer(Usage::storage, Words{1, 0, 0, 0});
  const Buffer arguments = buffer(Usage::storage | Usage::indirect, Words(4));
  const Buffer source = buffer(Usage::storage, counting(12));
  const Buffer result = buffer(Usage::storage, Words(12));
  run([&](Commands& commands) {
    commands.compute("indirect", [&](ComputePass& pass) {
      pass.dispatch({add, {commands.transient_group({storage(sizes), storage(arguments)})}, 1U});
      pass.dispatch({.pipeline = add,
                     .groups = {commands.transient_group({storage(source), storage(result)})},
                     .constants = 1U,
                     .indirect = arguments});
    });
  });
  EXPECT_THAT(contents(result), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0));
}

TEST_P(Compute, WritesAnImageThatARenderPassSamples) {
  const Pipeline invert = device.create_pipeline({.compute = shader.invert}).value();
  const Pipeline textured = quad_pipeline(shader.sample);
  const Texture source = texture({black, white}, {2, 1});
  const Texture image =
      device
          .create_texture(
              {.usage = Usage::storage | Usage::sampled, .format = Format::rgba8_unorm, .size = {4, 2}, .mips = 2})
          .value();
  const Group in = group({sampled(source)});
  const Group out = group({storage(image, 1)});
  const Group shown = group({sampled(image, {}, {1, 1})});
  run([&](Commands& commands) {
    commands.compute("invert", [&](ComputePass& pass) {
      pass.dispatch({.pipeline = invert, .groups = {in, out}, .workgroups = {2, 1}});
    });
  });
  EXPECT_THAT(
      paint({2, 1},
            [&](RenderPass& pass) {
              pass.draw({.pipeline = textured, .groups = {GroupHandle(), shown}, .constants = Quad{}, .count = 6});
            }),
      ElementsAre(white, black));
}

TEST_P(Compute, MakesVerticesForADraw) {
  const Pipeline add = add_pipeline();
  const Pipeline points = point_pipeline();
  const Buffer source = buffer(Usage::storage, Words(4, 5));
  const Buffer vertices = buffer(Usage::storage | Usage::vertex, Words(4));
  const Group both = group({storage(source), storage(vertices)});
  run([&](Commands& commands) {
    commands.compute("make", [&](ComputePass& pass) { pass.dispatch({add, {both}, 4U}); });
  });
  const auto seen = plot([&](RenderPass& pass) {
    pass.draw({.pipeline = points, .vertices = vertices, .constants = Point{}, .count = 4});
  });
  EXPECT_THAT(Words({seen[0][0], seen[3][0]}), Each(9));
}

}  // namespace
}  // namespace fenceline::test
