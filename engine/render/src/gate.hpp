#pragma once

#include <condition_variable>
#include <thread>

#include "mutex.hpp"

namespace fenceline::detail {

// Knows the calls and passes that are under way in a device, so that its destructor can wait for them and refuse new
// ones. It works under the device's lock, which most calls take anyway, and so costs no atomic operation.
class Gate {
 public:
  // One call or pass. It stays in place from enter to leave.
  class Visitor {
    friend class Gate;
    std::thread::id thread_;
    Visitor* next_ = nullptr;
    Visitor** link_to_this_ = nullptr;
  };

  // A closed gate still admits a thread that is already inside, so that what is under way can finish.
  [[nodiscard]] bool enter(Lock& lock, Visitor& visitor) {
    if (closed_ && !holds_this_thread(lock)) [[unlikely]]
      return false;
    visitor.thread_ = std::this_thread::get_id();
    visitor.next_ = first_;
    visitor.link_to_this_ = &first_;
    if (first_ != nullptr) first_->link_to_this_ = &visitor.next_;
    first_ = &visitor;
    return true;
  }

  void leave(Lock&, const Visitor& visitor) {
    *visitor.link_to_this_ = visitor.next_;
    if (visitor.next_ != nullptr) visitor.next_->link_to_this_ = visitor.link_to_this_;
    if (closed_) [[unlikely]]
      left_.notify_all();
  }

  [[nodiscard]] bool holds_this_thread(Lock&) const {
    const Visitor* visitor = first_;
    while (visitor != nullptr && visitor->thread_ != std::this_thread::get_id()) visitor = visitor->next_;
    return visitor != nullptr;
  }

  [[nodiscard]] bool closed(Lock&) const { return closed_; }

  // Lets go of the lock until all have left.
  void close(Lock& lock) {
    closed_ = true;
    left_.wait(lock, [&] { return first_ == nullptr; });
  }

 private:
  Visitor* first_ = nullptr;
  bool closed_ = false;
  std::condition_variable_any left_;
};

}  // namespace fenceline::detail
