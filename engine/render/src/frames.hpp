// The frame loop.
#pragma once

#include "recording.hpp"

namespace fenceline::detail {

Result<> check_frames_in_flight(const Core& core, std::uint32_t count, const Call& call);

// Both of these close the frame's recording, and run without the lock.
Result<Ticket> present_frame(Recording& recording, Where where);
void abandon_frame(Recording& recording);

}  // namespace fenceline::detail
