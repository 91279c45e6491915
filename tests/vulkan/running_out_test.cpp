// What is no buffer or texture runs out in the same way, and is given back after a burst.
#include <shadow.frag.hpp>
#include <sixteen_textures.frag.hpp>

#include "shim.hpp"

namespace fenceline::test {
namespace {

class RunningOut : public OnShim {
 protected:
  std::size_t alive(const std::string& type) {
    return shim.calls_to("vkCreate" + type) - shim.calls_to("vkDestroy" + type);
  }

  void run_frames(int count, int transient_sets = 1) {
    const Pipeline add = Helpers(*opened).add_pipeline();
    for (int number = 0; number < count; ++number) {
      Frame frame = opened->begin_frame().value();
      use_transient_sets(frame, add, transient_sets);
      frame.present().value();
    }
  }
};

TEST_F(RunningOut, AFullTableLeavesDrawsUnmergedAndItsFreeRangesMerge) {
  Helpers helpers(open({}, {}));
  Device& device = helpers.device;
  const Texture picture = helpers.texture({red}, {1, 1});
  const Texture canvas = helpers.target({1, 1});
  // Draws with new groups, until the table is full and a little beyond.
  const auto fill = [&](const Shader& fragment, std::uint32_t width) {
    const Pipeline pipeline = helpers.quad_pipeline(fragment);
    const std::vector bindings(width, sampled(picture).at(0));
    const std::uint32_t capacity = device.info().adapter.software ? 1 << 16 : 1 << 18;
    std::vector<Group> groups(capacity / width + 4 * long_run);
    Frame frame = device.begin_frame().value();
    frame.render({.color = {{canvas, Color{}}}}, [&](RenderPass& pass) {
      for (Group& group : groups) {
        group = helpers.group(bindings);
        const Quad quad{.corners = &group == &groups.back() ? Quad{}.corners : std::array<float, 4>{}};
        pass.draw({.pipeline = pipeline, .groups = {{}, group}, .constants = quad, .count = 6});
      }
    });
    frame.present().value();
    EXPECT_THAT(helpers.texels(canvas), testing::ElementsAre(red));
    EXPECT_EQ(device.last_frame().merged_draws, capacity / width);
    groups.clear();
    device.wait_idle().value();
  };
  fill(shaders::sixteen_textures_frag, 16);
  fill(shader.sample, 1);
  fill(shaders::sixteen_textures_frag, 16);
}

TEST_F(RunningOut, EachKindOfObjectThatTheDriverRefusesAsksTheCallback) {
  for (const std::string_view refused : {"vkCreateDescriptorPool", "vkAllocateDescriptorSets", "vkCreateSampler",
                                         "vkCreateCommandPool", "vkCreateComputePipelines"}) {
    int asked = 0;
    Helpers helpers(open({.on_memory_pressure = [&](std::uint64_t bytes) { asked += bytes > 0 ? 1 : 0; }}));
    {
      const Texture picture = helpers.tag_texture(1);
      const Buffer mesh = helpers.buffer(Usage::vertex, 1U);
      const Texture canvas = helpers.target({1, 1}, Format::rgba32_uint);
      const Pipeline points = helpers.point_pipeline(shader.tagged);
      const Group group = helpers.group({sampled(picture)});
      Commands commands = helpers.device.begin_commands().value();
      shim.fault = [&](std::string_view name) {
        return name == refused && asked == 0 ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
      };
      EXPECT_TRUE(helpers.device.create_pipeline({.compute = shader.add})) << refused;
      commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
        pass.draw({.pipeline = points, .groups = {group}, .vertices = mesh, .constants = Point{}, .count = 1});
      });
      EXPECT_TRUE(commands.submit()) << refused;
    }
    EXPECT_EQ(asked, 1) << refused;
    shim.fault = {};
    opened.reset();
  }
}

TEST_F(RunningOut, ListsAndPoolsThatPiledUpBehindARecordingAreGivenBack) {
  Device& device = open({});
  for (const bool by_trimming : {false, true}) {
    {
      const Commands long_lived = device.begin_commands().value();
      run_frames(500);
      EXPECT_GE(alive("CommandPool"), 500U);
    }
    if (by_trimming) {
      device.wait_idle().value();
      device.trim();
    } else {
      run_frames(200);
    }
    EXPECT_LE(alive("CommandPool"), by_trimming ? 0U : 12U);
    EXPECT_LE(alive("DescriptorPool"), by_trimming ? 1U : 13U);
  }
}

TEST_F(RunningOut, PoolsThatOneHeavyFrameOrManyGroupsNeededAreGivenBack) {
  vulkan::Options options = Shim::options();
  options.sets_per_descriptor_pool = 4;
  Helpers helpers(open({}, options));
  run_frames(1, 6000);
  EXPECT_GT(alive("DescriptorPool"), 90U);
  run_frames(200);
  EXPECT_LT(alive("DescriptorPool"), 10U);

  const Buffer numbers = helpers.buffer(Usage::storage, 1U);
  const Pipeline add = helpers.add_pipeline();
  std::vector<Group> groups(6000);
  for (Group& group : groups) group = helpers.group({storage(numbers), storage(numbers)});
  helpers.run([&](Commands& commands) {
    commands.compute("", [&](ComputePass& pass) {
      for (const Group& group : groups) pass.dispatch({add, {group}, 0U, {0}});
    });
  });
  EXPECT_GT(alive("DescriptorPool"), 90U);
  groups.resize(1);
  helpers.device.wait_idle().value();
  for (int round = 0; round < 130; ++round) helpers.device.reclaim();
  EXPECT_LT(alive("DescriptorPool"), 10U);
}

TEST_F(RunningOut, EachDescriptionOfASamplerIsMadeOnce) {
  Helpers helpers(open({}));
  const Texture depth = helpers.target({1, 1}, Format::depth16_unorm);
  const std::array pipelines{helpers.quad_pipeline(shader.sample), helpers.quad_pipeline(shaders::shadow_frag)};
  for (int pass = 0; pass < 2; ++pass) {
    for (int index = 0; index < 8 * 27 * 3; ++index) {
      Sampler sampler{Filter(index & 1),   Filter(index >> 1 & 1), Filter(index >> 2 & 1),
                      Wrap(index / 8 % 3), Wrap(index / 24 % 3),   Wrap(index / 72 % 3)};
      if (index >= 216) sampler.compare = index >= 432 ? Compare::never : Compare::less;
      const Group group = helpers.group({sampled(depth, sampler)});
      (void)helpers.paint({1, 1}, [&](RenderPass& in) {
        in.draw(
            {.pipeline = pipelines[sampler.compare ? 1 : 0], .groups = {{}, group}, .constants = Quad{}, .count = 0});
      });
    }
    EXPECT_EQ(shim.calls_to("vkCreateSampler"), 8U * 27 * 3);
  }
}

}  // namespace
}  // namespace fenceline::test
