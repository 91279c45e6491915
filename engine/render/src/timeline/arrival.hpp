#pragma once

#include <atomic>

#include "timeline/timelines.hpp"

namespace fenceline::detail {

// When a resource's first data is in place, if it comes by a queue other than the one that uses it. Draws read this
// without the lock; it is set before the user has the handle.
class Arrival {
 public:
  Arrival() = default;
  explicit Arrival(const SyncPoint& point) {
    for (const Queue queue : all_queues) set({queue, point[queue]});
  }

  // A ticket of the graphics queue is not kept: its uploads go ahead of its own recordings anyway.
  void set(Ticket ticket) {
    if (ticket.queue == seam::graphics_queue || ticket.value == 0) return;
    values_[ticket.queue].store(ticket.value, std::memory_order_relaxed);
    in_background_.store(true, std::memory_order_relaxed);
  }

  // For most resources this is one test, however many queues there are.
  [[gnu::always_inline]] void add_to(SyncPoint& point) const {
    if (!in_background_.load(std::memory_order_relaxed)) [[likely]]
      return;
    for (const Queue queue : all_queues)
      point[queue] = std::max(point[queue], values_[queue].load(std::memory_order_relaxed));
  }

 private:
  std::atomic<bool> in_background_ = false;
  ForEachQueue<std::atomic<std::uint64_t>> values_{};
};

}  // namespace fenceline::detail
