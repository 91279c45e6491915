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
                       const seam::Draw& resolved) {
  run_->locks_are_rare = were_locks_rare(stream);
  pipeline_handle_ = draw.pipeline;
  pipeline_ = &pipeline;
  for (std::uint32_t set = 0; set < pipeline.facts.set_count; ++set) {
    sets_[set] = {};
    if (resolved.groups[set] == nullptr) continue;
    const Shared<GroupKind>& group = stream.uses.resources().at(draw.groups[set]);
    const NativeGroup* native = group.native.load(std::memory_order_acquire);
    // Another thread may have destroyed the group, or resized one of its buffers, since the draw was checked.
    if (native == nullptr || native->native.get() != resolved.groups[set]) return close();
    const auto entry = static_cast<const seam::MergingGroup*>(resolved.groups[set])->table_entry;
    sets_[set] = {draw.groups[set], &group.native, native, seam::table_bits(set, entry.value_or(0))};
  }
}

}  // namespace fenceline::detail
