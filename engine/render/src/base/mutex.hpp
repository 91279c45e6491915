#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace fenceline::detail {

// A lock that is held for tens of nanoseconds, twice for each resource, where std::mutex would cost more than the work:
// this takes one atomic exchange, and lets go with a plain store. A waiter looks for a microsecond or two, and then
// sleeps. A newcomer gives way to those who wait, so a thread that drops resources in a loop cannot starve the frame.
class Mutex {
 public:
  Mutex() = default;
  Mutex(const Mutex&) = delete;
  ~Mutex();

  void lock() {
    if (!try_lock()) [[unlikely]]
      wait();
  }
  bool try_lock() { return waiting_.load(std::memory_order_relaxed) == 0 && take(); }
  void unlock() {
    uses_.store(uses() + 1, std::memory_order_relaxed);
    if (sleeping_.load(std::memory_order_relaxed) != 0) [[unlikely]]
      return unlock_and_wake();
    held_.store(false, std::memory_order_release);
  }
  // How often it has been held. Any thread may ask.
  [[nodiscard]] unsigned uses() const { return uses_.load(std::memory_order_relaxed); }

 private:
  bool take() { return !held_.exchange(true, std::memory_order_acquire); }
  bool take_soon();
  void wait();
  void unlock_and_wake();

  std::atomic<bool> held_ = false;
  std::atomic<unsigned> waiting_ = 0;
  std::atomic<unsigned> sleeping_ = 0;
  std::atomic<unsigned> uses_ = 0;
  std::mutex sleep_mutex_;
  std::condition_variable released_;
};

}  // namespace fenceline::detail
