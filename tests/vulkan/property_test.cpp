// The random steps of the fake GPU's test, on real Vulkan with freed memory poisoned, and a soak with eight threads.
#include "late_gpu.hpp"
#include "render/draw_race.hpp"
#include "render/soak.hpp"

namespace fenceline::test {
namespace {

// These tests make no indirect draw of their own, so each one is a merged run.
void expect_multi_draws(Shim& shim, Mode mode) {
  for (const std::string_view function : {"vkCmdDrawIndirect", "vkCmdDrawIndexedIndirect"}) {
    const std::size_t calls = shim.calls_to(function);
    testing::Test::RecordProperty(std::string(function), std::to_string(calls));
    EXPECT_TRUE(mode == Mode::fast ? calls >= 20 : calls == 0) << calls << " calls to " << function;
  }
}

// A real GPU has time for the full length.
std::uint32_t soak_rounds(std::uint32_t frames_on_a_gpu) {
  const std::uint32_t frames = vulkan::list_adapters()->front().software ? frames_on_a_gpu / 10 : frames_on_a_gpu;
  return size_for_run(8U, frames / frames_per_soak_round);
}

class Property : public OnShim, public testing::WithParamInterface<Mode> {
 protected:
  // Direct writes leave memory to poison. Without them, buffers too travel on the transfer queue.
  Device& open_late(LateGpu::Queues queues, bool direct_writes) {
    late_gpu.emplace(shim, queues);
    DeviceDesc desc = with_patience(test_desc(GetParam(), messages));
    desc.validate = false;
    desc.direct_writes = direct_writes;
    Device& device = open(desc);
    EXPECT_EQ(device.info().transfer_queue, queues == LateGpu::Queues::two);
    return device;
  }

  void take_random_steps(Device& device, std::uint32_t seed, std::size_t count) {
    RandomSteps steps(device, device.create_surface({{1, 1}}).value(), finish);
    steps.take_random(seed, count);
    EXPECT_EQ(steps.wrong_draws, 0U);
    EXPECT_GT(steps.checked_draws, count);
  }

  void TearDown() override {
    expect_multi_draws(shim, GetParam());
    if (late_gpu && opened->info().transfer_queue) {
      EXPECT_GT(late_gpu->awaited_transfers(), 0U);
    }
    OnShim::TearDown();
  }

  std::optional<LateGpu> late_gpu;
  const RandomSteps::Finish finish = [this](std::size_t queue) {
    if (late_gpu) late_gpu->let_one_go(queue);
  };
};
FENCELINE_IN_BOTH_MODES(Property);

TEST_P(Property, HoldsForRandomStepsOnAGpuThatIsHeldBack) {
  take_random_steps(open_late(LateGpu::Queues::one, true), 1, size_for_run(3'000, 50'000));
}

TEST_P(Property, HoldsForRandomStepsUnderValidation) {
  take_random_steps(open(test_desc(GetParam(), messages)), 2, size_for_run(2'000, 20'000));
}

TEST_P(Property, HoldsForRandomStepsOnTwoQueues) {
  take_random_steps(open_late(LateGpu::Queues::two, false), 3, size_for_run(2'000, 10'000));
}

TEST_P(Property, HoldsForEightThreadsOnTwoQueues) {
  soak(open_late(LateGpu::Queues::two, GetParam() == Mode::fast), size_for_run(4, 40), finish);
}

TEST_P(Property, HoldsForThreadsThatDrawWhatOthersChangeOnTwoQueues) {
  race_draws_against_changes(open_late(LateGpu::Queues::two, GetParam() == Mode::fast), messages, size_for_run(1, 10));
}

using Soak = OnShim;

// Without the shim, whose lock would hide races from TSan.
TEST_F(Soak, EightThreadsLeaveReadBacksExactAndMemoryFlat) {
  soak(open(with_patience({.poison = true}), {}), soak_rounds(100'000));
}

TEST_F(Soak, EightThreadsAreSilentUnderValidation) {
  soak(open(with_patience({.validate = true, .direct_writes = false})), soak_rounds(10'000));
  expect_multi_draws(shim, Mode::fast);
}

}  // namespace
}  // namespace fenceline::test
