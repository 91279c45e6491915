// What is no buffer or texture runs out in the same way, and is given back after a burst.
#include <deque>

#include "shim.hpp"

namespace fenceline::test {
namespace {

class RunningOut : public OnShim {
 protected:
  std::size_t alive(const std::string& type) {
    return shim.calls_to("vkCreate" + type) - shim.calls_to("vkDestroy" + type);
  }

  void run_frames(int count, int transient_sets = 1) {
    for (int number = 0; number < count; ++number) {
      Frame frame = opened->begin_frame().value();
      const BufferHandle tint = frame.transient_buffer(Usage::uniform, 1U);
      for (int set = 0; set < transient_sets; ++set) (void)frame.transient_group({uniform(tint)});
      frame.present().value();
    }
  }
};

TEST_F(RunningOut, TheTableMergesFreeRangesReclaimsAsksAndKeepsRoomForFrames) {
  std::deque<Group> cache;
  bool gives_way = false;
  Device& device = open({.on_memory_pressure =
                             [&](std::uint64_t) {
                               if (gives_way) cache.pop_front();
                             }},
                        {});
  const Texture picture = Helpers(device).tag_texture(1);
  const auto fill = [&](std::size_t width) {
    cache.clear();  // with no wait or reclaim
    const std::vector bindings(width, sampled(picture));
    while (auto group = device.create_group({.bindings = bindings})) cache.push_back(std::move(*group));
    return cache.size() * width;
  };
  const std::size_t capacity = fill(1);
  EXPECT_GE(capacity, 1U << 16);
  EXPECT_EQ(fill(max_bindings), capacity);
  EXPECT_EQ(fill(2), capacity);

  Frame frame = device.begin_frame().value();
  for (int count = 0; count < 1000; ++count) (void)frame.transient_group({sampled(picture), sampled(picture)});
  EXPECT_TRUE(frame.present());

  gives_way = true;
  EXPECT_TRUE(device.create_group({.bindings = std::vector(max_bindings, sampled(picture))}));
  EXPECT_EQ(cache.size(), (capacity - max_bindings) / 2);
}

TEST_F(RunningOut, EachKindOfObjectThatTheDriverRefusesAsksTheCallback) {
  for (const std::string_view refused : {"vkCreateDescriptorPool", "vkAllocateDescriptorSets", "vkCreateSampler",
                                         "vkCreateCommandPool", "vkCreateComputePipelines"}) {
    int asked = 0;
    Helpers helpers(open({.on_memory_pressure = [&](std::uint64_t bytes) { asked += bytes > 0 ? 1 : 0; }}));
    {
      const Texture picture = helpers.tag_texture(1);
      const Buffer tint = helpers.buffer(Usage::uniform, 1U);
      Commands commands = helpers.device.begin_commands().value();
      shim.fault = [&](std::string_view name) {
        return name == refused && asked == 0 ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
      };
      EXPECT_TRUE(helpers.device.create_group({.bindings = {uniform(tint), sampled(picture)}})) << refused;
      EXPECT_TRUE(helpers.device.create_pipeline({.compute = shader.add})) << refused;
      (void)commands.transient_group({uniform(tint)});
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

  const Buffer tint = helpers.buffer(Usage::uniform, 1U);
  std::vector<Group> groups(6000);
  for (Group& group : groups) group = helpers.group({uniform(tint)});
  EXPECT_GT(alive("DescriptorPool"), 90U);
  groups.resize(1);
  helpers.device.wait_idle().value();
  for (int round = 0; round < 130; ++round) helpers.device.reclaim();
  EXPECT_LT(alive("DescriptorPool"), 10U);
}

TEST_F(RunningOut, EachDescriptionOfASamplerIsMadeOnce) {
  Helpers helpers(open({}));
  const Texture depth = helpers.target({1, 1}, Format::depth16_unorm);
  for (int pass = 0; pass < 2; ++pass) {
    for (int index = 0; index < 8 * 27 * 3; ++index) {
      Sampler sampler{Filter(index & 1),   Filter(index >> 1 & 1), Filter(index >> 2 & 1),
                      Wrap(index / 8 % 3), Wrap(index / 24 % 3),   Wrap(index / 72 % 3)};
      if (index >= 216) sampler.compare = index >= 432 ? Compare::never : Compare::less;
      (void)helpers.group({sampled(depth, sampler)});
    }
    EXPECT_EQ(shim.calls_to("vkCreateSampler"), 8U * 27 * 3);
  }
}

}  // namespace
}  // namespace fenceline::test
