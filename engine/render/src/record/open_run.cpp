#include "record/open_run.hpp"

namespace fenceline::detail {

// Since the last call, and by any thread. See seam::Run::locks_are_rare.
bool OpenRun::were_locks_rare(const Stream& stream) {
  constexpr unsigned draws_for_each_lock = 32;
  const unsigned locks = stream.services.context.mutex().uses();
  const std::uint32_t draws = stream.counts.draws;
  const bool rare = draws > draws_seen_ && locks - locks_seen_ < (draws - draws_seen_) / draws_for_each_lock;
  locks_seen_ = locks;
  draws_seen_ = draws;
  return rare;
}

void OpenRun::remember(const Stream& stream, const Draw& draw, const Shared<PipelineKind>& pipeline,
                       const Forms& forms, const seam::Draw& resolved) {
  run_->locks_are_rare = were_locks_rare(stream);
  pipeline_handle_ = draw.pipeline;
  pipeline_ = &pipeline;
  const PipelineFacts& facts = pipeline.facts;
  set_count_ = 0;
  for (std::uint32_t set = 0; set < facts.set_count; ++set) {
    if (forms[set] == nullptr) continue;
    const Shared<GroupKind>& group = stream.uses.resources().at(draw.groups[set]);
    const GroupForm* newest = group.forms.load(std::memory_order_acquire);
    // Another thread may have destroyed the group, or resized one of its buffers, since the draw was checked.
    if (group.form_for(forms[set]->layout) != forms[set]) return close();
    sets_[set_count_++] = {
        set,        facts.record.offset_of(set), facts.record.units[set], draw.groups[set], &group.forms, newest,
        forms[set]->layout, seam::Run::slid(forms[set]->units, resolved.slides[set])};
  }
}

}  // namespace fenceline::detail
