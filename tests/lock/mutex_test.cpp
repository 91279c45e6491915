#include "base/mutex.hpp"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

#ifdef __linux__
#include <sys/resource.h>
#endif

namespace fenceline::detail {
namespace {

TEST(Mutex, LetsOneInAtATimeAndWakesEverySleeper) {
  Mutex mutex;
  int count = 0;
  {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int turn = 0; turn < 20'000; ++turn) {
          const std::lock_guard lock(mutex);
          const int seen = count;
          if (turn % 500 == 0) std::this_thread::sleep_for(std::chrono::microseconds(200));
          count = seen + 1;
        }
      });
    }
  }
  EXPECT_EQ(count, 160'000);
}

#ifdef __linux__
TEST(Mutex, AWaiterSleepsUntilItIsWokenRatherThanPoll) {
  Mutex mutex;
  std::unique_lock held(mutex);
  long sleeps = 0;
  std::jthread waiter([&] {
    const std::lock_guard lock(mutex);
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    sleeps = usage.ru_nvcsw;
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  held.unlock();
  waiter.join();
  EXPECT_GE(sleeps, 1);
  EXPECT_LE(sleeps, 30);
}
#endif

}  // namespace
}  // namespace fenceline::detail
