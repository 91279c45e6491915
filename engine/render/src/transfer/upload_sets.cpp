#include "transfer/upload_sets.hpp"

namespace fenceline::detail {

UploadSet& UploadSets::open(const Held& held, Queue queue) {
  Lane& lane = lanes_[queue];
  lane.pending = lane.spares.take(held);
  lane.pending->recording = deletions_.open(held);
  lane.pending_since_last_frame = false;
  return *lane.pending;
}

UploadSet& UploadSets::add_staging(const Held& held, Queue queue, const Storage& staging) {
  UploadSet& set = pending(held, queue);
  set.staging.push_back(staging);
  set.staged_bytes += staging.bytes;
  lanes_[queue].staged_bytes += staging.bytes;
  return set;
}

std::optional<std::uint64_t> UploadSets::oldest_in_flight(const Held&, Queue queue) const {
  const auto& in_flight = lanes_[queue].in_flight;
  return in_flight.empty() ? std::nullopt : std::optional(in_flight.front()->value);
}

bool UploadSets::age_unsent(const Held&, Queue queue) {
  Lane& lane = lanes_[queue];
  const bool passed_by = lane.pending && lane.pending_since_last_frame;
  lane.pending_since_last_frame = true;
  return passed_by || !lane.outgoing.empty();
}

std::span<const std::unique_ptr<UploadSet>> UploadSets::take_outgoing(const Held&, const Turn&, Queue queue) {
  Lane& lane = lanes_[queue];
  if (lane.pending) lane.outgoing.push_back(std::move(lane.pending));
  return lane.outgoing;
}

void UploadSets::note_submitted(const Held& held, const Turn&, Ticket ticket) {
  Lane& lane = lanes_[ticket.queue];
  for (std::unique_ptr<UploadSet>& set : lane.outgoing) {
    deletions_.close(held, set->recording, ticket);
    set->value = ticket.value;
    lane.in_flight.push(std::move(set));
  }
  lane.outgoing.clear();
}

void UploadSets::recycle(Lock& lock, Lane& lane, std::unique_ptr<UploadSet> set) {
  for (const Storage& staging : set->staging) allocator_.free(lock, staging);
  lane.staged_bytes -= set->staged_bytes;
  for (MipLoan& loan : set->mip_loans) mips_.take_back(lock, loan);
  set->reset();
  const HighWater high_water = set->high_water();
  lane.spares.give_or_free(lock, std::move(set), high_water);
}

void UploadSets::recycle_finished(Lock& lock) {
  for (const Queue queue : all_queues) {
    Lane& lane = lanes_[queue];
    while (!lane.in_flight.empty() && lane.in_flight.front()->value <= timelines_.completed(lock)[queue])
      recycle(lock, lane, lane.in_flight.pop());
  }
}

void UploadSets::discard_unsent(Lock& lock) {
  for (Lane& lane : lanes_) {
    if (lane.pending) lane.outgoing.push_back(std::move(lane.pending));
    for (std::unique_ptr<UploadSet>& set : std::exchange(lane.outgoing, {})) {
      deletions_.close(lock, set->recording, std::nullopt);
      recycle(lock, lane, std::move(set));
    }
  }
}

void UploadSets::sweep(Lock& lock, Sweep which) {
  for (Lane& lane : lanes_) lane.spares.sweep(lock, which);
}

}  // namespace fenceline::detail
