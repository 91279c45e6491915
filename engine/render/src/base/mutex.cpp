#include "base/mutex.hpp"

#include <chrono>

namespace fenceline::detail {

// The thread that last let go may still be waking a sleeper.
Mutex::~Mutex() { const std::lock_guard lock(sleep_mutex_); }

bool Mutex::take_soon() {
  constexpr unsigned looks = 4000;
  for (unsigned look = 0; look < looks; ++look) {
    if (!held_.load(std::memory_order_relaxed) && take()) return true;
  }
  return false;
}

void Mutex::wait() {
  constexpr unsigned head_start = 200;  // looks at the lock, which is time enough for a waiter that is running
  for (unsigned look = 0; look < head_start && waiting_.load(std::memory_order_relaxed) != 0; ++look) {
  }
  ++waiting_;
  if (!take_soon()) {
    // A holder that is just letting go can miss the new sleeper, so look again. If that holder has been preempted
    // between its two instructions, only the time-out ends the sleep.
    ++sleeping_;
    if (!take_soon()) {
      std::unique_lock lock(sleep_mutex_);
      for (std::chrono::milliseconds time_out(2); !take();) {
        if (released_.wait_for(lock, time_out) == std::cv_status::timeout) time_out *= 2;
      }
    }
    --sleeping_;
  }
  --waiting_;
}

void Mutex::unlock_and_wake() {
  const std::lock_guard lock(sleep_mutex_);
  held_.store(false, std::memory_order_release);
  released_.notify_one();
}

}  // namespace fenceline::detail
