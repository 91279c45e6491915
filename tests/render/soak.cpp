#include "soak.hpp"

#include <thread>

namespace fenceline::test {
namespace {

constexpr std::uint32_t thread_count = 8;
constexpr std::size_t steps_per_round = 100;
// Room for all that one round allocates, even if none of it is freed before the round ends.
constexpr std::uint64_t most_allocated = 64 << 20;

void take_rounds(Device& device, std::uint32_t rounds, const RandomSteps::Finish& finish) {
  std::deque<RandomSteps> walkers;
  while (walkers.size() < thread_count) walkers.emplace_back(device, device.create_surface({{1, 1}}).value(), finish);
  Surface surface = device.create_surface({{8, 8}}).value();
  std::uint64_t peak = 0;

  for (std::uint32_t round = 0; round < rounds; ++round) {
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (std::uint32_t thread = 0; thread < thread_count; ++thread)
      threads.emplace_back([&, thread] { walkers[thread].take_random(thread << 24 | round, steps_per_round); });
    for (std::uint32_t number = 0; number < frames_per_soak_round; ++number) {
      Frame frame = device.begin_frame(surface).value();
      frame.render({.color = {{frame.backbuffer(), Color{}}}});
      frame.present().value();
      peak = std::max(peak, device.memory().allocated);
    }
    for (std::thread& thread : threads) thread.join();

    device.wait_idle().value();
    const MemoryReport memory = device.memory();
    peak = std::max(peak, memory.allocated);
    ASSERT_EQ(memory.allocated - memory.pool_slack - memory.cached, memory[Category::target])
        << "more than the canvases and backbuffers is in use after round " << round;
    ASSERT_LE(peak, most_allocated) << "in round " << round;
  }

  std::size_t checked_draws = 0;
  for (const RandomSteps& walker : walkers) {
    EXPECT_EQ(walker.wrong_draws, 0U);
    checked_draws += walker.checked_draws;
  }
  EXPECT_GT(checked_draws, rounds * thread_count * steps_per_round);
  testing::Test::RecordProperty("checked_draws", std::to_string(checked_draws));
  testing::Test::RecordProperty("peak_bytes", std::to_string(peak));
}

}  // namespace

void soak(Device& device, std::uint32_t rounds, const RandomSteps::Finish& finish) {
  take_rounds(device, rounds, finish);
  device.wait_idle().value();
  device.trim();
  EXPECT_EQ(device.memory().allocated, 0U);
}

}  // namespace fenceline::test
