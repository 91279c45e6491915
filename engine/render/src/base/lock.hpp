// The device's one lock, as types. What a function takes says what it does: `const Held&` needs the lock and keeps it,
// `Lock&` needs it and may let go, and a function that takes neither touches nothing that the lock guards, or takes
// the lock itself.
#pragma once

#include <memory>
#include <utility>

#include "base/mutex.hpp"

namespace fenceline::detail {

// Proof that the lock is held. A function that takes one cannot let go, so all that it has seen stays true.
class Held {
 public:
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

 protected:
  Held() = default;
};

// Holds the lock. A function that takes one may let go for a while, so whatever its caller had looked up under the
// lock may have changed by the time that it returns.
class Lock : public Held {
 public:
  explicit Lock(Mutex& mutex) : mutex_(mutex) { mutex_.lock(); }
  ~Lock() { mutex_.unlock(); }

  // Calls a function with the lock let go. Every call to the backend, or to a callback, is made in this way.
  template <class Function>
  decltype(auto) without(Function&& function) {
    const std::unique_ptr<Mutex, Relock> relock(&mutex_);
    mutex_.unlock();
    return function();
  }

  // Frees an object with the lock let go.
  template <class T>
  void free(T&& owner) {
    without([&] { [[maybe_unused]] const std::remove_reference_t<T> last = std::forward<T>(owner); });
  }

 private:
  friend class Condition;
  struct Relock {
    void operator()(Mutex* mutex) const { mutex->lock(); }
  };

  Mutex& mutex_;
};

// Something that threads sleep on until another, holding the lock, changes it.
class Condition {
 public:
  void wait(Lock& lock) {
    ++sleepers_;
    changed_.wait(lock.mutex_);
    --sleepers_;
  }
  void notify(const Held&) {
    if (sleepers_ > 0) changed_.notify_all();
  }

 private:
  unsigned sleepers_ = 0;
  std::condition_variable_any changed_;
};

// A job that only one thread may do at a time, though it lets go of the lock for it.
class Job {
 public:
  [[nodiscard]] bool is_taken(const Held&) const { return taken_.load(std::memory_order_relaxed); }

 private:
  friend class Turn;
  void wait_until_free(Lock& lock);

  std::atomic<bool> taken_ = false;  // atomic only so that a waiter can watch it
  Condition done_;
};

// A thread's turn at a Job.
class Turn {
 public:
  Turn(Job& job, Lock& lock) : job_(job), lock_(lock) {
    if (job.is_taken(lock)) [[unlikely]]
      job.wait_until_free(lock);
    job.taken_.store(true, std::memory_order_relaxed);
  }
  Turn(const Turn&) = delete;
  ~Turn() {
    job_.taken_.store(false, std::memory_order_relaxed);
    job_.done_.notify(lock_);
  }

 private:
  Job& job_;
  const Held& lock_;
};

}  // namespace fenceline::detail
