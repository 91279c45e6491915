#pragma once

#include "base/context.hpp"

namespace fenceline::detail {

using seam::all_queues;
using seam::ForEachQueue;
using seam::Queue;
using seam::SyncPoint;

// How far each queue has been fed, and how far it is known to have run.
class Timelines {
 public:
  explicit Timelines(Context& context) : context_(context) {}

  // The value of the queue's next submission, as a ticket.
  [[nodiscard]] Ticket next(const Held&, Queue queue) const { return {queue, taken_[queue] + 1, context_.identity()}; }
  // Uses that value up. If its submission fails, the timeline skips it.
  Ticket take_next(const Held& held, Queue queue) {
    const Ticket ticket = next(held, queue);
    taken_[queue] = ticket.value;
    return ticket;
  }
  void note_submitted(const Held&, Ticket ticket) { submitted_[ticket.queue] = ticket.value; }
  // Fails unless a ticket is the empty one, or one that this device has given out.
  [[nodiscard]] Result<> check_ticket(const Held& held, Ticket ticket, const Call& call) const;

  [[nodiscard]] const SyncPoint& submitted(const Held&) const { return submitted_; }
  [[nodiscard]] const SyncPoint& completed(const Held&) const { return completed_; }

  // These bring `completed` up to date.
  void poll(Lock& lock, Queue queue);
  void poll(Lock& lock);

  // These wait for as much of a point as has been submitted.
  Result<> wait(Lock& lock, Queue queue, std::uint64_t value);
  Result<> wait(Lock& lock, SyncPoint point);
  // For a destructor, which cannot fail. On a lost device, which reads nothing more, the value then counts as reached.
  void wait_before_freeing(Lock& lock, Queue queue, std::uint64_t value);
  // Outside the frame loop nothing else keeps the CPU from running ahead without end.
  void limit_submissions_in_flight(Lock& lock);

 private:
  void note_completed(Queue queue, std::uint64_t value) { completed_[queue] = std::max(completed_[queue], value); }

  Context& context_;
  SyncPoint taken_;
  SyncPoint submitted_;
  SyncPoint completed_;
};

}  // namespace fenceline::detail
