#include "queues.hpp"

#include <algorithm>
#include <thread>

#include "recording.hpp"
#include "uploads.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

void raise(std::atomic<std::uint64_t>& value, std::uint64_t to) {
  for (std::uint64_t known = value; known < to && !value.compare_exchange_weak(known, to);) {
  }
}

// Records the outgoing uploads, and hands everything to the backend. The caller holds Queue::submitting.
Result<> send(Core& core, seam::Submission submission, const Recording* recording) {
  Queue& queue = core.queues[submission.queue];
  FENCELINE_TRY(check_device(core));
  queue.lists.clear();
  for (const auto& uploads : queue.outgoing) {
    FENCELINE_TRY(record_uploads(core, submission.queue, *uploads));
    queue.lists.push_back(uploads->list.get());
    submission.after_transfer = std::max(submission.after_transfer, uploads->after_transfer);
  }
  if (recording != nullptr)
    queue.lists.insert(queue.lists.end(), recording->sequence.begin(), recording->sequence.end());
  submission.lists = queue.lists;

  if (submission.queue == seam::transfer_queue || submission.after_transfer <= queue.waited_for_transfer)
    submission.after_transfer = 0;
  if (submission.after_transfer > core.queues[seam::transfer_queue].submitted) {
    FENCELINE_TRY(flush_uploads(core, seam::transfer_queue));
  }
  FENCELINE_TRY(core.backend->submit(submission));
  queue.waited_for_transfer = std::max(queue.waited_for_transfer, submission.after_transfer);
  queue.submitted.store(submission.value, std::memory_order_release);
  return {};
}

Result<std::uint64_t> submit_locked(Core& core, seam::Queue index, Recording* recording, seam::Swapchain* swapchain) {
  Queue& queue = core.queues[index];
  Lock lock(core.mutex);
  // Under the same lock as the uploads are taken: a resize is either seen here, or runs after this submit.
  Result<> sent = recording != nullptr ? check_no_lost_writes(core, lock, *recording) : Result<>();
  std::uint64_t value = 0;
  if (sent) {
    std::uint64_t after_transfer = recording != nullptr ? recording->after_transfer : 0;
    if (index == seam::graphics_queue) add_awaited_mips(core, lock, after_transfer);
    core.direct_writes.flush();
    if (queue.pending) queue.outgoing.push_back(std::move(queue.pending));
    value = queue.next_value++;
    const Unlocked unlocked(lock);
    sent = send(core, {.queue = index, .value = value, .after_transfer = after_transfer, .swapchain = swapchain},
                recording);
  }
  if (!sent) {
    const Unlocked unlocked(lock);
    if (recording != nullptr) recording->discard_lists();
    from_backend(core, sent.error());
  }
  if (recording != nullptr) close_recording(core, lock, *recording, sent ? value : never_submitted);
  queue.has_unsent = !sent && !queue.outgoing.empty();
  FENCELINE_TRY(sent);

  for (auto& uploads : queue.outgoing) {
    core.deletions.submit(uploads->recording, value, index);
    uploads->value = value;
    queue.in_flight.push(std::move(uploads));
  }
  queue.outgoing.clear();
  return value;
}

Result<> flush_locked(Core& core, seam::Queue index) {
  const Queue& queue = core.queues[index];
  if (const Lock lock(core.mutex); !queue.pending && queue.outgoing.empty()) return {};
  FENCELINE_TRY(submit_locked(core, index, nullptr, nullptr));
  return {};
}

Result<> check_ticket(Core& core, Lock&, Ticket ticket, const Call& call) {
  if (ticket.queue == 0 && ticket.value == 0) return {};
  if (ticket.device == core.identity && ticket.queue < seam::queue_count &&
      ticket.value <= core.queues[ticket.queue].next_value)
    return {};
  return misuse(call, "the ticket belongs to another device");
}

}  // namespace

Result<std::uint64_t> submit(Core& core, seam::Queue queue, Recording* recording, seam::Swapchain* swapchain) {
  const std::lock_guard one_at_a_time(core.queues[queue].submitting);
  return submit_locked(core, queue, recording, swapchain);
}

Result<> flush_uploads(Core& core, seam::Queue queue) {
  const std::lock_guard one_at_a_time(core.queues[queue].submitting);
  return flush_locked(core, queue);
}

void flush_uploads_unless_busy(Core& core, seam::Queue queue) {
  if (const std::unique_lock alone{core.queues[queue].submitting, std::try_to_lock}) (void)flush_locked(core, queue);
}

void flush_all_uploads(Core& core) {
  for (const seam::Queue queue : {seam::transfer_queue, seam::graphics_queue}) (void)flush_uploads(core, queue);
}

void poll_queue(Core& core, seam::Queue index) {
  Queue& queue = core.queues[index];
  if (queue.completed >= queue.submitted || core.lost) return;
  if (const auto completed = core.backend->completed(index)) {
    raise(queue.completed, *completed);
  } else {
    from_backend(core, completed.error());
  }
}

void poll_queues(Core& core) {
  for (const seam::Queue queue : {seam::graphics_queue, seam::transfer_queue}) poll_queue(core, queue);
}

Result<> wait_for(Core& core, seam::Queue index, std::uint64_t value) {
  Queue& queue = core.queues[index];
  FENCELINE_TRY(check_device(core));
  if (value <= queue.completed) return {};
  if (value > queue.submitted) FENCELINE_TRY(flush_uploads(core, index));
  value = std::min<std::uint64_t>(value, queue.submitted);
  if (const auto waited = core.backend->wait(index, value); !waited) return from_backend(core, waited.error());
  raise(queue.completed, value);
  return {};
}

void wait_before_freeing(Core& core, seam::Queue queue, std::uint64_t value) {
  while (!wait_for(core, queue, value) && !core.lost) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  // Work on a lost device counts as pending until a wait for it has returned, which it does promptly.
  if (core.lost) (void)core.backend->wait(queue, std::min(value, core.queues[queue].submitted.load()));
}

void limit_submissions_in_flight(Core& core) {
  constexpr std::uint64_t most = 64;
  for (const seam::Queue queue : {seam::graphics_queue, seam::transfer_queue}) {
    if (const std::uint64_t submitted = core.queues[queue].submitted; submitted > most) {
      (void)wait_for(core, queue, submitted - most);
    }
  }
}

}  // namespace detail

using detail::Lock;

bool Device::is_complete(Ticket ticket, Where where) {
  const Result<bool> complete = serve(core(), [&](Lock& lock) -> Result<bool> {
    FENCELINE_TRY(detail::check_ticket(*core_, lock, ticket, {"is_complete", where}));
    const detail::Queue& queue = core_->queues[ticket.queue];
    if (ticket.value <= queue.completed) return true;
    lock.unlock();
    if (ticket.value > queue.submitted) (void)flush_uploads(*core_, seam::Queue(ticket.queue));
    poll_queues(*core_);
    return ticket.value <= queue.completed || core_->lost;
  });
  return !complete || *complete;  // or a loop would wait for ever
}

Result<> Device::wait(Ticket ticket, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<> {
    FENCELINE_TRY(detail::check_ticket(*core_, lock, ticket, {"wait", where}));
    lock.unlock();
    return wait_for(*core_, seam::Queue(ticket.queue), ticket.value);
  });
}

Result<> Device::wait_idle() {
  return serve(core(), [&](Lock& lock) -> Result<> {
    lock.unlock();
    for (const seam::Queue queue : {seam::transfer_queue, seam::graphics_queue}) {
      FENCELINE_TRY(flush_uploads(*core_, queue));
      FENCELINE_TRY(wait_for(*core_, queue, core_->queues[queue].submitted));
    }
    reclaim();
    return {};
  });
}

}  // namespace fenceline
