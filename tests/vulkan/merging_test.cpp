// Which draws are merged, and what they cost in calls.
#include <by_pixel/lights.frag.hpp>
#include <lights.frag.hpp>
#include <optimised/lights.frag.hpp>
#include <optimised_by_pixel/lights.frag.hpp>

#include <stored.frag.hpp>

#include "shim.hpp"

namespace fenceline::test {
namespace {

class Merging : public OnShim {
 protected:
  // Returns how many of a frame's draws were merged.
  std::uint32_t merged_in(int passes, const std::function<void(Frame&, RenderPass&)>& record) {
    const Texture canvas = Helpers(*opened).target({64, 64}, Format::rgba32_uint);
    Frame frame = opened->begin_frame().value();
    for (int index = 0; index < passes; ++index)
      frame.render({.color = {{canvas}}}, [&](RenderPass& pass) { record(frame, pass); });
    frame.present().value();
    return opened->last_frame().merged_draws;
  }

  Pipeline two_streams(bool per_instance) {
    return opened
        ->create_pipeline({.vertex = shader.two_streams,
                           .fragment = shader.point_fragment,
                           .streams = {{12, {{Format::r32_uint}}}, {20, {{Format::r32_uint}}, per_instance}},
                           .topology = Topology::points,
                           .color = {{Format::rgba32_uint}}})
        .value();
  }

  const Point point{};
};

TEST_F(Merging, TakesMeshesOfTwoStreamsOfAnySizeGivenAsMereBytes) {
  Helpers helpers(open());
  std::vector<std::array<Buffer, 2>> meshes;
  for (const std::size_t vertices : {1, 7, 24, 100'000, 33, 150'001}) {
    meshes.push_back({helpers.buffer(Usage::vertex, std::vector<std::byte>(12 * vertices)),
                      helpers.buffer(Usage::vertex, std::vector<std::byte>(20 * vertices))});
  }
  for (const bool per_instance : {false, true}) {
    const Pipeline pipeline = two_streams(per_instance);
    const auto draw = [&](Frame&, RenderPass& pass) {
      for (std::size_t index = 0; index < 100; ++index) {
        const auto& [first, second] = meshes[index % meshes.size()];
        pass.draw({.pipeline = pipeline, .vertices = {first, second}, .constants = point, .count = 1});
      }
    };
    EXPECT_EQ(merged_in(1, draw), 84U);
  }
}

TEST_F(Merging, GoesOnFromPassToPassButNotWhereRunsKeepEnding) {
  Helpers helpers(open());
  const std::array pipelines{helpers.point_pipeline(), helpers.point_pipeline()};
  const Buffer mesh = helpers.buffer(Usage::vertex, 1U);
  const auto in_runs_of = [&](std::size_t length) {
    return [&, length](Frame&, RenderPass& pass) {
      for (std::size_t index = 0; index < 40; ++index)
        pass.draw({.pipeline = pipelines[index / length % 2], .vertices = mesh, .constants = point, .count = 1});
    };
  };
  EXPECT_EQ(merged_in(5, in_runs_of(20)), 184U);
  EXPECT_EQ(merged_in(5, in_runs_of(2)), 0U);
}

TEST_F(Merging, AWildIndexStaysInsideAStreamThatIsReadByAddress) {
  Helpers helpers(open());
  const Pipeline pipeline = two_streams(false);
  const Buffer first = helpers.buffer(Usage::vertex, Words(3000));
  const Buffer second = helpers.buffer(Usage::vertex, counting(11, 100));
  const Buffer after = helpers.buffer(Usage::vertex, Words(9000, 999));
  const Buffer indices = helpers.buffer(Usage::index, Words{1, 900});
  const auto seen = helpers.plot([&](RenderPass& pass) {
    for (std::uint32_t index = 0; index < long_run; ++index) {
      pass.draw({.pipeline = pipeline,
                 .vertices = {first, second},
                 .indices = indices,
                 .constants = point,
                 .count = index + 1 == long_run ? 2U : 1U});
    }
  });
  EXPECT_EQ(seen[1][0], 105U);
  EXPECT_EQ(seen[900][0], 110U);
}

TEST_F(Merging, TakesStorageBlocksAndKeepsAWildIndexInsideThem) {
  Helpers helpers(open());
  const Pipeline pipeline = helpers.point_pipeline(shaders::stored_frag);
  const Buffer mesh = helpers.buffer(Usage::vertex, 1U);
  const Buffer extra = helpers.buffer(Usage::uniform, 5U);
  const Texture tag = helpers.tag_texture(7);
  const Group material = helpers.group({sampled(tag)});
  const std::array stores{helpers.buffer(Usage::storage, Words{0, 0, 1, 2}),
                          helpers.buffer(Usage::storage, Words{1 << 28, 0, 3, 4, 5, 6})};
  const std::array groups{helpers.group({storage(stores[0]), uniform(extra)}),
                          helpers.group({storage(stores[1]), uniform(extra)})};
  const auto draw = [&](RenderPass& pass) {
    for (std::uint32_t index = 0; index < 100; ++index) {
      pass.draw({.pipeline = pipeline,
                 .groups = {material, groups[index < 20 ? 0 : index % 2]},
                 .vertices = mesh,
                 .constants = point,
                 .count = 1});
    }
  };
  EXPECT_EQ(merged_in(1, [&](Frame&, RenderPass& pass) { draw(pass); }), 84U);
  EXPECT_EQ(helpers.plot(draw)[0], (Seen{6, 2, 5, 7}));
}

TEST_F(Merging, TransientUniformsWriteNoDescriptorForEachDraw) {
  for (const bool fast_paths : {true, false}) {
    Helpers helpers(open({.validate = true, .fast_paths = fast_paths}));
    const Pipeline pipeline = helpers.quad_pipeline(shader.uniform);
    const Texture canvas = helpers.target({1, 1});
    const std::size_t before = shim.calls_to("vkUpdateDescriptorSets");
    helpers.run([&](Commands& commands) {
      commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
        for (int index = 0; index < 1000; ++index) {
          const BufferHandle tint = commands.transient_buffer(Usage::uniform, color_of(index < 999 ? red : green));
          pass.draw({.pipeline = pipeline,
                     .groups = {commands.transient_group({uniform(tint)})},
                     .constants = Quad{},
                     .count = 6});
        }
      });
    });
    EXPECT_LT(shim.calls_to("vkUpdateDescriptorSets") - before, 4U);
    EXPECT_EQ(helpers.texels(canvas)[0], green);
  }
}

TEST_F(Merging, ALoopOverLightsKeepsItsConstantsPushedButAnIndexByPixelDoesNot) {
  struct Lights {
    Quad quad;
    std::array<std::int32_t, 2> count{2};
    std::array<Color, 3> lights{color_of(red), color_of(green), Color{0, 0, 1, 1}};
  };
  std::uint32_t pushed = 0;
  FENCELINE_REPLACE(shim, vkCmdPushConstants,
                    [&](auto real, auto commands, auto layout, auto stages, auto offset, std::uint32_t size,
                        auto data) { real(commands, layout, stages, offset, pushed = size, data); });
  Helpers helpers(open());
  const auto shade = [&](const Shader& fragment) {
    const Pipeline pipeline = helpers.quad_pipeline(fragment, {.color = {{Format::rgba16_float}}});
    const Texture canvas = helpers.target({2, 1}, Format::rgba16_float);
    helpers.run([&](Commands& commands) {
      commands.render({.color = {{canvas}}},
                      [&](RenderPass& pass) { pass.draw({.pipeline = pipeline, .constants = Lights{}, .count = 6}); });
    });
    return std::pair(pushed, helpers.texels<std::uint64_t>(canvas)[1]);
  };
  constexpr std::uint64_t red_and_green = 0x4000'0000'3c00'3c00;
  constexpr std::uint64_t only_green = 0x3c00'0000'3c00'0000;
  EXPECT_THAT(shade(shaders::lights_frag), testing::Pair(sizeof(Lights), red_and_green));
  EXPECT_THAT(shade(optimised::lights_frag), testing::Pair(sizeof(Lights), red_and_green));
  EXPECT_THAT(shade(by_pixel::lights_frag), testing::Pair(sizeof(VkDeviceAddress), only_green));
  EXPECT_THAT(shade(optimised_by_pixel::lights_frag), testing::Pair(sizeof(VkDeviceAddress), only_green));
}

}  // namespace
}  // namespace fenceline::test
