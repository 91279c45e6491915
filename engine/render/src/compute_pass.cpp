#include <algorithm>

#include "invocation.hpp"

namespace fenceline {

void ComputePass::dispatch(const Dispatch& dispatch, Where where) {
  const detail::Call call{"dispatch", where};
  detail::Core& core = recording_.core;
  if (recording_.error) return;
  const detail::PipelineSlot* pipeline = recording_.find(dispatch.pipeline, call);
  if (pipeline == nullptr) return;
  if (!pipeline->compute)
    return recording_.fail(misuse(core, call, describe(core, dispatch.pipeline), " is a render pipeline"));

  seam::Dispatch resolved;
  if (!resolve_inputs(recording_, dispatch, *pipeline, resolved, call)) return;
  ++recording_.counts.dispatches;
  const auto& [x, y, z] = resolved.workgroups = dispatch.workgroups;
  if (dispatch.indirect.buffer) {
    if (!resolve_buffer(recording_, dispatch.indirect, Usage::indirect, 4, sizeof(Workgroups), resolved.indirect, call))
      return;
  } else if (std::max({x, y, z}) > core.info.limits.workgroups) {
    return recording_.fail(misuse(core, call, x, "x", y, "x", z, " workgroups are too many; this device takes ",
                                  core.info.limits.workgroups, " along each axis"));
  } else if (std::min({x, y, z}) == 0) {
    return;
  }
  recording_.list->dispatch(resolved);
}

}  // namespace fenceline
