#pragma once

#include <atomic>
#include <mutex>

namespace fenceline::detail {

// The device's lock. It is held for tens of nanoseconds, twice for each resource, where std::mutex would cost more than
// the work: this takes one atomic exchange, and lets go with a plain store. A newcomer gives way to those who wait, so
// a thread that drops resources in a tight loop cannot starve the frame.
class Mutex {
 public:
  void lock() {
    if (waiting_.load(std::memory_order_relaxed) != 0 || held_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      wait();
  }
  void unlock() {
    uses_.store(uses() + 1, std::memory_order_relaxed);
    held_.store(false, std::memory_order_release);
  }
  // How often it has been held. Any thread may ask.
  [[nodiscard]] unsigned uses() const { return uses_.load(std::memory_order_relaxed); }

 private:
  void wait();

  std::atomic<bool> held_ = false;
  std::atomic<unsigned> waiting_ = 0;
  std::atomic<unsigned> uses_ = 0;
};

using Lock = std::unique_lock<Mutex>;

// Lets go of a Lock for its own lifetime.
class Unlocked {
 public:
  explicit Unlocked(Lock& lock) : mutex_(*lock.mutex()) { mutex_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  ~Unlocked() { mutex_.lock(); }

 private:
  Mutex& mutex_;
};

}  // namespace fenceline::detail
