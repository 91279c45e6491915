#include "record/open_run.hpp"

namespace fenceline::detail {

// Those of any thread count. See seam::Run::locks_are_rare.
void OpenRun::watch_locks(const Stream& stream) {
  constexpr unsigned draws_for_each_lock = 32;
  const unsigned locks = stream.services.context.mutex().uses() - locks_seen_;
  const std::uint32_t draws = stream.counts.draws - std::min(draws_seen_, stream.counts.draws);
  if (draws > 0 && draws < 2 * draws_for_each_lock && locks < 2) return;  // too soon to tell
  run_->locks_are_rare = locks < draws / draws_for_each_lock;
  locks_seen_ += locks;
  draws_seen_ = stream.counts.draws;
}

void OpenRun::remember(const Stream& stream, const Draw& draw, const Shared<PipelineKind>& pipeline,
                       const Forms& forms) {
  watch_locks(stream);
  pipeline_handle_ = draw.pipeline;
  pipeline_ = &pipeline;
  const PipelineFacts& facts = pipeline.facts;
  BoundSet* bound = bound_storage_.data();
  RecordSet* in_record = record_storage_.data();
  for (std::uint32_t set = 0; set < facts.set_count; ++set) {
    if (forms[set] == nullptr) continue;
    if (const std::uint16_t units = facts.record.units[set]; units > 0) {
      *in_record++ = {set, static_cast<std::uint16_t>(facts.record.offset_of(set)), units, forms[set]->layout};
      continue;
    }
    const Shared<GroupKind>& group = stream.uses.resources().at(draw.groups[set]);
    const GroupForm* newest = group.forms.load(std::memory_order_acquire);
    // Another thread may have destroyed the group, or resized one of its buffers, since the draw was checked.
    if (group.form_for(forms[set]->layout) != forms[set]) return close();
    *bound++ = {set, draw.groups[set], &group.forms, newest};
  }
  bound_sets_ = {bound_storage_.data(), bound};
  record_sets_ = {record_storage_.data(), in_record};
}

}  // namespace fenceline::detail
