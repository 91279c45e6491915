// The frame loop.
#pragma once

#include "recording.hpp"

namespace fenceline::detail {

Result<> check_frames_in_flight(std::uint32_t count, const Call& call);

// Both of these close the recording, and run without the lock. The second takes any recording.
Result<Ticket> present_frame(Recording& recording, Where where);
void abandon(Recording& recording);

}  // namespace fenceline::detail
