// The choice between merging and not, against made-up machines. No clock is read.
#include "schedule/merge_trial.hpp"

#include <gtest/gtest.h>

namespace fenceline::test {
namespace {

using namespace std::chrono_literals;
using Duration = detail::MergeTrial::Duration;

struct Costs {
  Duration cpu;
  Duration gpu;
};

class MergeTrial : public testing::Test {
 protected:
  // Returns how many of the frames were merged.
  int run(int frames, Costs merged, Costs as_written, Duration refresh = {}) {
    int count = 0;
    for (int frame = 0; frame < frames; ++frame) {
      const bool merges = trial.merges();
      const auto [cpu, gpu] = merges ? merged : as_written;
      const Duration period = std::max({cpu, gpu, refresh}) * (frame % 5 == 0 ? 3 : 1);  // with hitches
      trial.add({period, period - cpu, merges ? draws : 0});
      count += merges ? 1 : 0;
      changes += trial.merges() != merges ? 1 : 0;
    }
    return count;
  }

  detail::MergeTrial trial;
  int changes = 0;
  std::uint32_t draws = 5000;
};

TEST_F(MergeTrial, NeverStopsMergingWhileThatSavesMoreThanFramesWait) {
  EXPECT_EQ(run(1000, {200us, 100us}, {700us, 90us}), 1000);
  EXPECT_EQ(run(1000, {200us, 500us}, {700us, 400us}), 1000);
}

TEST_F(MergeTrial, StopsForGoodWhereTheGpuGains) {
  EXPECT_LT(run(10'000, {200us, 11ms}, {700us, 10ms}), 10);
  EXPECT_EQ(changes, 1);
}

TEST_F(MergeTrial, StopsInLightFramesToo) {
  draws = 300;
  EXPECT_LT(run(1000, {78us, 188us}, {72us, 170us}), 10);
}

TEST_F(MergeTrial, TriesEverMoreSeldomWhereTheDisplaySetsThePace) {
  EXPECT_GT(run(10'000, {200us, 11ms}, {700us, 10ms}, 16ms), 9900);
  EXPECT_LT(changes, 20);
}

TEST_F(MergeTrial, MergesAgainOnceTheCpuHoldsTheFrameUp) {
  run(100, {200us, 11ms}, {700us, 10ms});
  EXPECT_GT(run(100, {200us, 100us}, {700us, 90us}), 80);
}

TEST_F(MergeTrial, DoesNotGoBackAndForthOnTheEdge) {
  run(10'000, {200us, 1ms}, {900us, 800us});
  EXPECT_LT(changes, 20);
}

}  // namespace
}  // namespace fenceline::test
