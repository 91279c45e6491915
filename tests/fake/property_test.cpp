// Never early: no command runs on a freed object, and every draw sees its own tags. Exactly once and always eventually:
// the count of live objects comes back to where it began, and ends at zero.
#include "fixture.hpp"
#include "render/draw_race.hpp"
#include "render/soak.hpp"

namespace fenceline::test {
namespace {

class Property : public OnFakeGpu, public testing::WithParamInterface<Mode> {
 protected:
  void expect_settled() {
    ASSERT_THAT(gpu.faults, testing::IsEmpty());
    ASSERT_EQ(steps.wrong_draws, 0U);
    const MemoryReport memory = device.memory();
    ASSERT_EQ(memory.retired + memory[Category::mesh] + memory[Category::texture] + memory[Category::transient], 0U);
  }

  Device& device = open(test_desc(GetParam(), messages));
  std::optional<RandomSteps> owned_steps{std::in_place, device, create_fake_window(gpu, device, {1, 1}),
                                         [this](std::size_t queue) { gpu.finish(static_cast<seam::Queue>(queue), 1); }};
  RandomSteps& steps = *owned_steps;

  void TearDown() override {
    owned_steps.reset();
    OnFakeGpu::TearDown();
  }
};
FENCELINE_IN_BOTH_MODES(Property);

TEST_P(Property, HoldsForEveryShortSequence) {
  const int length = size_for_run(3, 4);
  std::uint32_t sequences = 1;
  for (int step = 0; step < length; ++step) sequences *= RandomSteps::step_count;
  for (std::uint32_t sequence = 0; sequence < sequences; ++sequence) {
    steps.take(RandomSteps::create, 0);
    for (std::uint32_t rest = sequence + sequences; rest > 1; rest /= RandomSteps::step_count) {
      steps.take(static_cast<RandomSteps::Step>(rest % RandomSteps::step_count), 0);
    }
    steps.settle();
    ASSERT_NO_FATAL_FAILURE(expect_settled()) << "sequence " << sequence;
  }
  EXPECT_GT(steps.checked_draws, sequences / 10);
}

TEST_P(Property, HoldsForRandomSteps) {
  for (std::uint32_t seed = 0; seed < size_for_run(2U, 50U); ++seed) {
    steps.take_random(seed, 10'000);
    ASSERT_NO_FATAL_FAILURE(expect_settled()) << "seed " << seed;
  }
  EXPECT_GT(steps.checked_draws, 2000U);
}

// The fake GPU reads and writes in instrumented code, so TSan sees its side of a race too, on both queues.
class TwoQueues : public OnFakeGpu, public testing::WithParamInterface<Mode> {
 protected:
  Device& device = open(with_patience(test_desc(GetParam(), messages)));
};
FENCELINE_IN_BOTH_MODES(TwoQueues);

TEST_P(TwoQueues, ThreadsDrawWhatOthersDestroyReplaceAndResize) {
  ASSERT_TRUE(device.info().transfer_queue);
  race_draws_against_changes(device, messages, size_for_run(2, 20));
}

TEST_P(TwoQueues, EightThreadsLeaveReadBacksExactAndMemoryFlat) {
  soak(device, size_for_run(20, 200), [this](std::size_t queue) { gpu.finish(static_cast<seam::Queue>(queue), 1); });
}

}  // namespace
}  // namespace fenceline::test
