// Work that shares nothing gets no barrier, and work that does gets a narrow one. hazards_test.cpp has the other side.
#include <addressed.comp.hpp>

#include "trace.hpp"

namespace fenceline::test {
namespace {

using testing::IsEmpty;

constexpr VkPipelineStageFlags2 compute_shader = VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags2 fragment_shader = VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
constexpr VkPipelineStageFlags2 color_output = VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
constexpr VkPipelineStageFlags2 fragment_tests =
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;
constexpr VkPipelineStageFlags2 everything =
    VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT;
constexpr VkPipelineStageFlags2 all_before = everything | VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT;
constexpr VkPipelineStageFlags2 all_after = everything | VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT;

constexpr std::uint32_t many = 50;
constexpr std::uint64_t range_bytes = 256;

class Barriers : public Traced {
 protected:
  void SetUp() override {
    helpers.emplace(open_traced());
    add = helpers->add_pipeline();
    flat = helpers->quad_pipeline(shader.color);
  }
  void TearDown() override {
    add.reset();
    flat.reset();
    buffers_.clear();
    textures_.clear();
    Traced::TearDown();
  }

  BufferHandle numbers(std::uint32_t ranges = 1) {
    return buffers_.emplace_back(helpers->buffer(Usage::storage, Words(ranges * range_bytes / 4)));
  }
  // One that is only a target never changes layout.
  TextureHandle canvas(Usage usage = Usage::target) {
    return textures_.emplace_back(
        opened->create_texture({.usage = usage, .format = Format::rgba8_unorm, .size = {4, 4}}).value());
  }

  void dispatch(Commands& commands, const Binding& source, const Binding& target) const {
    commands.compute(
        {}, [&](ComputePass& pass) { pass.dispatch({add, {commands.transient_group({source, target})}, 1U}); });
  }
  void paint(Commands& commands, TextureHandle target) const {
    commands.render({.color = {{target, Color{}}}},
                    [&](RenderPass& pass) { pass.draw({.pipeline = flat, .constants = Quad{}, .count = 6}); });
  }

  // The calls between the first of so many passes and dispatches and the last.
  std::vector<BarrierCall> calls_within(std::size_t work, const std::function<void(Commands&)>& record) {
    trace.restart(*opened);
    helpers->run(record);
    EXPECT_EQ(trace.work.size(), work);
    std::vector<BarrierCall> calls;
    for (std::size_t index = 1; index < trace.work.size(); ++index)
      std::ranges::copy(trace.work[index].barriers, std::back_inserter(calls));
    return calls;
  }

  // Each pair is a source and a target.
  void expect_no_barrier_between(const std::vector<std::array<Binding, 2>>& dispatches) {
    const auto in_one_pass = [&](Commands& commands) {
      commands.compute({}, [&](ComputePass& pass) {
        for (const auto& bindings : dispatches) pass.dispatch({add, {commands.transient_group(bindings)}, 1U});
      });
    };
    const auto in_a_pass_each = [&](Commands& commands) {
      for (const auto& [source, target] : dispatches) dispatch(commands, source, target);
    };
    EXPECT_EQ(calls_within(dispatches.size(), in_one_pass).size(), 0U);
    EXPECT_EQ(calls_within(dispatches.size(), in_a_pass_each).size(), 0U);
  }

  std::optional<Helpers> helpers;
  Pipeline add;
  Pipeline flat;

 private:
  std::vector<Buffer> buffers_;
  std::vector<Texture> textures_;
};
FENCELINE_IN_BOTH_MODES(Barriers);

Barrier stages_of(const BarrierCall& call) {
  Barrier all;
  for (const Barrier& barrier : call) {
    all.source_stages |= barrier.source_stages;
    all.target_stages |= barrier.target_stages;
  }
  return all;
}

TEST_P(Barriers, NoneBetweenDispatchesWithBuffersOfTheirOwn) {
  std::vector<std::array<Binding, 2>> dispatches(many);
  for (auto& bindings : dispatches) bindings = {storage(numbers()), storage(numbers())};
  expect_no_barrier_between(dispatches);
}

TEST_P(Barriers, NoneBetweenDispatchesWithRangesOfTheirOwn) {
  const BufferHandle whole = numbers(2 * many);
  const auto range = [&](std::uint32_t index) { return storage({whole, index * range_bytes}, range_bytes); };
  std::vector<std::array<Binding, 2>> dispatches(many);
  for (std::uint32_t index = 0; index < many; ++index) dispatches[index] = {range(2 * index), range(2 * index + 1)};
  expect_no_barrier_between(dispatches);
}

TEST_P(Barriers, NoneBetweenDispatchesThatOnlyReadWhatTheyShare) {
  const BufferHandle shared = numbers();
  std::vector<std::array<Binding, 2>> dispatches(many);
  for (auto& bindings : dispatches) bindings = {storage(shared), storage(numbers())};
  expect_no_barrier_between(dispatches);
}

TEST_P(Barriers, PassesWithTargetsOfTheirOwnOnlyChangeLayouts) {
  std::array<TextureHandle, 8> targets;
  for (TextureHandle& target : targets) target = canvas(Usage::target | Usage::sampled);
  const auto calls = calls_within(targets.size(), [&](Commands& commands) {
    for (const TextureHandle target : targets) paint(commands, target);
  });
  std::vector<Barrier> waits;
  for (const BarrierCall& call : calls) {
    std::ranges::copy_if(call, std::back_inserter(waits), [](const Barrier& barrier) {
      return barrier.image == VK_NULL_HANDLE ||
             (barrier.source_stages & (color_output | fragment_tests | all_before)) != 0;
    });
  }
  EXPECT_THAT(waits, IsEmpty());
}

TEST_P(Barriers, NoneBetweenADispatchAndAPassThatShareNothing) {
  const std::array buffers{numbers(), numbers(), numbers()};
  const TextureHandle target = canvas();
  const auto calls = calls_within(3, [&](Commands& commands) {
    dispatch(commands, storage(buffers[0]), storage(buffers[1]));
    paint(commands, target);
    dispatch(commands, storage(buffers[0]), storage(buffers[2]));
  });
  EXPECT_THAT(calls, IsEmpty());
}

TEST_P(Barriers, OnlyTheFragmentsOfAPassWaitForTheTargetThatTheySample) {
  const Pipeline textured = helpers->quad_pipeline(shader.sample);
  const TextureHandle first = canvas(Usage::target | Usage::sampled);
  const TextureHandle second = canvas();
  const Group picture = helpers->group({sampled(first)});
  const auto calls = calls_within(2, [&](Commands& commands) {
    paint(commands, first);
    commands.render({.color = {{second, Color{}}}}, [&](RenderPass& pass) {
      pass.draw({.pipeline = textured, .groups = {GroupHandle(), picture}, .constants = Quad{}, .count = 6});
    });
  });
  ASSERT_THAT(calls, testing::SizeIs(1));
  const Barrier all = stages_of(calls[0]);
  constexpr VkPipelineStageFlags2 vertex_shader =
      VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT;
  EXPECT_EQ(all.source_stages & (color_output | all_before), color_output) << all;
  EXPECT_EQ(all.target_stages & (fragment_shader | vertex_shader | all_after), fragment_shader) << all;
}

TEST_P(Barriers, OneBetweenDependentDispatchesNamesNoFragmentStage) {
  const Binding first = storage(numbers());
  const Binding second = storage(numbers());
  const Binding third = storage(numbers());
  const auto in_one_pass = [&](Commands& commands) {
    commands.compute({}, [&](ComputePass& pass) {
      pass.dispatch({add, {commands.transient_group({first, second})}, 1U});
      pass.dispatch({add, {commands.transient_group({second, third})}, 1U});
    });
  };
  const auto in_a_pass_each = [&](Commands& commands) {
    dispatch(commands, first, second);
    dispatch(commands, second, third);
  };
  for (const auto& calls : {calls_within(2, in_one_pass), calls_within(2, in_a_pass_each)}) {
    ASSERT_THAT(calls, testing::SizeIs(1));
    const Barrier all = stages_of(calls[0]);
    constexpr VkPipelineStageFlags2 watched = compute_shader | fragment_shader | fragment_tests | color_output;
    EXPECT_EQ(all.source_stages & (watched | all_before), compute_shader) << all;
    EXPECT_EQ(all.target_stages & (watched | all_after), compute_shader) << all;
  }
}

TEST_P(Barriers, AWriteByAddressComesBeforeReadsOfAnyBuffer) {
  const Pipeline addressed = opened->create_pipeline({.compute = shaders::addressed_comp}).value();
  const Pipeline points = helpers->point_pipeline();
  const Buffer vertices = helpers->buffer(Usage::vertex, 1U);
  const Texture plot = helpers->target({64, 64}, Format::rgba32_uint);
  const vulkan::NativeBuffer native = vulkan::native(*opened, vertices).value();
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, native.buffer};
  const VkDeviceAddress address = vkGetBufferDeviceAddress(vulkan::native(*opened).device, &info) + native.offset;
  const std::vector<BarrierCall> calls = calls_within(2, [&](Commands& commands) {
    commands.compute({}, [&](ComputePass& pass) { pass.dispatch({.pipeline = addressed, .constants = address}); });
    commands.render({.color = {{plot}}}, [&](RenderPass& pass) {
      pass.draw({.pipeline = points, .vertices = vertices, .constants = Point{}, .count = 1});
    });
  });
  ASSERT_EQ(calls.size(), 1U);
  EXPECT_TRUE(std::ranges::any_of(calls[0], [](const Barrier& barrier) {
    return (barrier.source_stages & compute_shader) != 0 &&
           (barrier.target_access & VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT) != 0;
  }));
  EXPECT_EQ(helpers->texels<Seen>(plot)[0][0], 42U);
}

}  // namespace
}  // namespace fenceline::test
