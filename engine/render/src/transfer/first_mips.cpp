#include "transfer/first_mips.hpp"

namespace fenceline::detail {

void FirstMips::add(const Held& held, TextureHandle texture, Ticket data, MipLoan loan) {
  if (loan) loans_.emplace(texture.bits(), std::move(loan));
  if (data.queue == seam::graphics_queue) return generate(held, texture);
  resources_.guarded(held, texture).awaits_mips = true;
  waiting_[data.queue].push(Waiting{texture, data.value});
}

void FirstMips::schedule_reached(const Held& held, SyncPoint after) {
  after.include(timelines_.completed(held));
  if (const UploadSet* set = sets_.find_pending(held, seam::graphics_queue)) after.include(set->after);
  for (const Queue queue : all_queues) {
    Fifo<Waiting>& waiting = waiting_[queue];
    while (!waiting.empty() && waiting.front().value <= after[queue]) schedule(held, waiting.pop().texture);
  }
}

void FirstMips::schedule(const Held& held, TextureHandle texture) {
  if (resources_.of(texture).find(texture) != nullptr && resources_.guarded(held, texture).awaits_mips)
    generate(held, texture);
}

void FirstMips::schedule_all(const Held& held) {
  for (Fifo<Waiting>& waiting : waiting_) {
    while (!waiting.empty()) schedule(held, waiting.pop().texture);
  }
}

void FirstMips::generate(const Held& held, TextureHandle texture) {
  const Shared<TextureKind>& shared = resources_.at(texture);
  Guarded<TextureKind>& state = resources_.guarded(held, texture);
  UploadSet& set = sets_.pending(held, seam::graphics_queue);
  shared.arrival.add_to(set.after);
  CopyBatch& batch = set.first_writes_to(shared, state);
  if (auto loan = loans_.extract(texture.bits())) {
    batch.filter_mips.emplace_back(shared.native, loan.mapped()->filter);
    set.mip_loans.push_back(std::move(loan.mapped()));
  } else {
    batch.generate_mips.push_back(shared.native);
  }
  state.written_in = set.recording;
  state.awaits_mips = false;
}

}  // namespace fenceline::detail
