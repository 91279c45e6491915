#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "measure.hpp"

namespace fenceline::bench {

// Threads that last from frame to frame, of which the caller's is the first. Between frames they spin, as those of a
// busy job system would, so that waking them is not part of a figure. They sleep once frames stop coming.
class Crew {
 public:
  Crew(std::uint32_t size, std::function<void(std::uint32_t thread)> job) : job_(std::move(job)) {
    for (std::uint32_t thread = 1; thread < size; ++thread) workers_.emplace_back([this, thread] { work(thread); });
  }

  ~Crew() {
    stopping_ = true;
    start_round();
    for (std::thread& worker : workers_) worker.join();
  }

  // Runs the job once on every thread.
  void run() {
    busy_ = workers_.size();
    start_round();
    job_(0);
    while (busy_ > 0) std::this_thread::yield();
  }

 private:
  void start_round() {
    ++round_;
    round_.notify_all();
  }

  void work(std::uint32_t thread) {
    for (std::uint32_t done = 0;; ++done, --busy_) {
      const Clock::time_point bedtime = Clock::now() + std::chrono::milliseconds(20);
      while (round_ == done && Clock::now() < bedtime) std::this_thread::yield();
      round_.wait(done);
      if (stopping_) return;
      job_(thread);
    }
  }

  std::function<void(std::uint32_t)> job_;
  std::atomic<std::uint32_t> round_ = 0;
  std::atomic<std::size_t> busy_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace fenceline::bench
