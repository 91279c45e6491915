#include "transfer/submitter.hpp"

#include <ranges>

namespace fenceline::detail {

Result<Ticket> Submitter::submit(Lock& lock, const Work& work) {
  const Turn turn(lanes_[work.queue].submitting, lock);
  return submit(lock, turn, work);
}

Result<Ticket> Submitter::submit(Lock& lock, const Turn& turn, const Work& work) {
  // The lock is kept from here until the uploads are taken. So an earlier resize fails this check, and the copy of a
  // later one runs after this submission, provided that this is for the graphics queue, as that copy is.
  FENCELINE_TRY(buffers_.check_no_lost_writes(lock, work.writes, work.recorded_at));
  FENCELINE_TRY(context_.check_not_lost(lock));
  if (work.queue == seam::graphics_queue) first_mips_.schedule_for(lock, work.after);
  direct_writes_.flush(lock);
  seam::publish_mapped_writes();  // this thread may be inside a pass, with transient data on its way
  const auto uploads = sets_.take_outgoing(lock, turn, work.queue);
  const Ticket ticket = timelines_.take_next(lock, work.queue);

  seam::Submission submission{work.queue, work.lists,     ticket.value,
                              work.after, work.swapchain, work.lists_without_swapchain};
  for (const auto& set : uploads) submission.after.include(set->after);
  FENCELINE_TRY(order_after_other_queues(lock, submission));
  if (const Result<> sent = lock.without([&] { return send(submission, uploads); }); !sent)
    return context_.note(lock, sent.error());

  lanes_[work.queue].waited_for.include(submission.after);
  timelines_.note_submitted(lock, ticket);
  if (!uploads.empty()) sets_.note_submitted(lock, turn, ticket);
  return ticket;
}

// Leaves only the waits that are needed, and sends the uploads that they are for. That takes the other queue's turn
// inside this one's, so no two queues may wait for each other's unsent uploads. Background ones wait for nothing.
Result<> Submitter::order_after_other_queues(Lock& lock, seam::Submission& submission) {
  for (const Queue other : all_queues) {
    std::uint64_t& value = submission.after[other];
    if (other == submission.queue || value <= lanes_[submission.queue].waited_for[other]) value = 0;
    if (value > timelines_.submitted(lock)[other]) FENCELINE_TRY(flush(lock, other));
  }
  return {};
}

Result<> Submitter::send(seam::Submission& submission, std::span<const std::unique_ptr<UploadSet>> uploads) {
  if (uploads.empty()) return context_.backend().submit(submission);
  std::vector<seam::CommandList*>& lists = lanes_[submission.queue].lists;
  lists.clear();
  for (const auto& set : uploads) {
    const auto list = set->record(context_.backend(), submission.queue);
    FENCELINE_TRY(list);
    lists.push_back(*list);
  }
  lists.insert(lists.end(), submission.lists.begin(), submission.lists.end());
  submission.lists = lists;
  submission.lists_without_swapchain += uploads.size();
  return context_.backend().submit(submission);
}

Result<> Submitter::flush(Lock& lock, Queue queue) {
  FENCELINE_TRY(context_.check_not_lost(lock));
  const Turn turn(lanes_[queue].submitting, lock);
  if (sets_.has_unsent(lock, queue)) FENCELINE_TRY(submit(lock, turn, {queue}));
  return {};
}

// In reverse, so that background uploads go before the graphics ones that wait for them.
void Submitter::flush_all(Lock& lock) {
  for (const Queue queue : all_queues | std::views::reverse) (void)flush(lock, queue);
}

void Submitter::flush_forgotten(Lock& lock) {
  for (const Queue queue : all_queues | std::views::reverse) {
    if (sets_.age_unsent(lock, queue) && !lanes_[queue].submitting.is_taken(lock)) (void)flush(lock, queue);
  }
}

Result<> Submitter::wait(Lock& lock, Ticket ticket) {
  const auto queue = static_cast<Queue>(ticket.queue);
  if (ticket.value > timelines_.submitted(lock)[queue]) FENCELINE_TRY(flush(lock, queue));
  return timelines_.wait(lock, queue, ticket.value);
}

Result<> Submitter::wait_idle(Lock& lock) {
  for (const Queue queue : all_queues | std::views::reverse) {
    FENCELINE_TRY(flush(lock, queue));
    FENCELINE_TRY(timelines_.wait(lock, queue, UINT64_MAX));
  }
  return {};
}

bool Submitter::is_complete(Lock& lock, Ticket ticket) {
  const auto queue = static_cast<Queue>(ticket.queue);
  if (ticket.value <= timelines_.completed(lock)[queue]) return true;
  if (ticket.value > timelines_.submitted(lock)[queue]) (void)flush(lock, queue);
  timelines_.poll(lock);
  return ticket.value <= timelines_.completed(lock)[queue] || context_.is_lost(lock);
}

}  // namespace fenceline::detail
