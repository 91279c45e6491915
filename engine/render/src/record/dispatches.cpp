#include "record/dispatches.hpp"

#include <algorithm>

#include "record/input_checks.hpp"

namespace fenceline::detail {

Result<> encode_dispatch(Stream& stream, const Dispatch& dispatch, const Call& call) {
  const auto found = stream.uses.find(dispatch.pipeline, call);
  FENCELINE_TRY(found);
  const PipelineFacts& pipeline = (*found)->facts;
  if (!pipeline.compute)
    return misuse(call, stream.uses.resources().describe(dispatch.pipeline), " is a render pipeline");

  seam::Dispatch resolved;
  Forms forms;
  FENCELINE_TRY(resolve_inputs(stream, dispatch, pipeline, pipeline.as_written, {}, forms, resolved, call));
  ++stream.counts.dispatches;
  const std::uint32_t most = stream.services.context.info().limits.workgroups;
  const auto& [x, y, z] = resolved.workgroups = dispatch.workgroups;
  if (dispatch.indirect.buffer) {
    const Storage* storage = nullptr;
    FENCELINE_TRY(resolve_buffer(stream, dispatch.indirect, {Usage::indirect, 4, sizeof(Workgroups)}, resolved.indirect,
                                 storage, call));
  } else if (std::max({x, y, z}) > most) {
    return misuse(call, x, "x", y, "x", z, " workgroups are too many; this device takes ", most, " along each axis");
  } else if (std::min({x, y, z}) == 0) {
    return {};
  }
  stream.lists.open()->dispatch(resolved);
  return {};
}

}  // namespace fenceline::detail
