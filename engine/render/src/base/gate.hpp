#pragma once

#include <thread>

#include "base/lock.hpp"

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
  [[nodiscard]] bool enter(const Held& held, Visitor& visitor) {
    if (closed_ && !holds_this_thread(held)) [[unlikely]]
      return false;
    visitor.thread_ = std::this_thread::get_id();
    visitor.next_ = first_;
    visitor.link_to_this_ = &first_;
    if (first_ != nullptr) first_->link_to_this_ = &visitor.next_;
    first_ = &visitor;
    return true;
  }

  void leave(const Held& held, const Visitor& visitor) {
    *visitor.link_to_this_ = visitor.next_;
    if (visitor.next_ != nullptr) visitor.next_->link_to_this_ = visitor.link_to_this_;
    left_.notify(held);
  }

  [[nodiscard]] bool holds_this_thread(const Held&) const {
    const Visitor* visitor = first_;
    while (visitor != nullptr && visitor->thread_ != std::this_thread::get_id()) visitor = visitor->next_;
    return visitor != nullptr;
  }

  [[nodiscard]] bool is_closed(const Held&) const { return closed_; }

  // Returns once all have left.
  void close(Lock& lock) {
    closed_ = true;
    while (first_ != nullptr) left_.wait(lock);
  }

 private:
  Visitor* first_ = nullptr;
  bool closed_ = false;
  Condition left_;
};

}  // namespace fenceline::detail
