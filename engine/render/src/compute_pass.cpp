#include <algorithm>

#include "invocation.hpp"

namespace fenceline {
namespace detail {
namespace {

Result<> add_dispatch(Recording& recording, const Dispatch& dispatch, const Call& call) {
  Core& core = recording.core;
  const auto pipeline = recording.find(dispatch.pipeline, call);
  FENCELINE_TRY(pipeline);
  if (!(*pipeline)->compute) return misuse(call, describe(core, dispatch.pipeline), " is a render pipeline");

  seam::Dispatch resolved;
  FENCELINE_TRY(resolve_inputs(recording, dispatch, **pipeline, resolved, call));
  ++recording.counts.dispatches;
  const auto& [x, y, z] = resolved.workgroups = dispatch.workgroups;
  if (dispatch.indirect.buffer) {
    FENCELINE_TRY(resolve_buffer(recording, dispatch.indirect, {Usage::indirect, 4, sizeof(Workgroups)},
                                 resolved.indirect, call));
  } else if (std::max({x, y, z}) > core.info.limits.workgroups) {
    return misuse(call, x, "x", y, "x", z, " workgroups are too many; this device takes ", core.info.limits.workgroups,
                  " along each axis");
  } else if (std::min({x, y, z}) == 0) {
    return {};
  }
  recording.list->dispatch(resolved);
  return {};
}

}  // namespace
}  // namespace detail

void ComputePass::dispatch(const Dispatch& dispatch, Where where) {
  const detail::Call call{"dispatch", where};
  recording_.in_pass(detail::PassKind::compute, call, [&] { return detail::add_dispatch(recording_, dispatch, call); });
}

}  // namespace fenceline
