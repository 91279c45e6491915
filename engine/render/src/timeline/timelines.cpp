#include "timeline/timelines.hpp"

#include <thread>

namespace fenceline::detail {

Result<> Timelines::check_ticket(const Held& held, Ticket ticket, const Call& call) const {
  const bool empty = ticket.queue == 0 && ticket.value == 0;
  const bool own = ticket.device == context_.identity() && ticket.queue < all_queues.size() &&
                   ticket.value <= next(held, Queue(ticket.queue)).value;
  return empty || own ? Result<>() : misuse(call, "the ticket belongs to another device");
}

void Timelines::poll(Lock& lock, Queue queue) {
  if (completed_[queue] >= submitted_[queue] || context_.is_lost(lock)) return;
  if (const auto completed = lock.without([&] { return context_.backend().completed(queue); })) {
    note_completed(queue, *completed);
  } else {
    context_.note(lock, completed.error());
  }
}

void Timelines::poll(Lock& lock) {
  for (const Queue queue : all_queues) poll(lock, queue);
}

Result<> Timelines::wait(Lock& lock, Queue queue, std::uint64_t value) {
  FENCELINE_TRY(context_.check_not_lost(lock));
  value = std::min(value, submitted_[queue]);
  if (value <= completed_[queue]) return {};
  const Result<> waited = lock.without([&] { return context_.backend().wait(queue, value); });
  if (!waited) return context_.note(lock, waited.error());
  note_completed(queue, value);
  return {};
}

Result<> Timelines::wait(Lock& lock, SyncPoint point) {
  for (const Queue queue : all_queues) FENCELINE_TRY(wait(lock, queue, point[queue]));
  return {};
}

void Timelines::wait_before_freeing(Lock& lock, Queue queue, std::uint64_t value) {
  value = std::min(value, submitted_[queue]);
  while (!wait(lock, queue, value) && !context_.is_lost(lock)) {
    lock.without([] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });  // the host is short of memory
  }
  if (!context_.is_lost(lock)) return;
  // Work on a lost device counts as pending until a wait for it has returned, which it does promptly.
  (void)lock.without([&] { return context_.backend().wait(queue, value); });
  note_completed(queue, value);
}

void Timelines::limit_submissions_in_flight(Lock& lock) {
  constexpr std::uint64_t most = 64;
  for (const Queue queue : all_queues) {
    if (submitted_[queue] > most) (void)wait(lock, queue, submitted_[queue] - most);
  }
}

}  // namespace fenceline::detail
