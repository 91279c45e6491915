#pragma once

#include "recording.hpp"

namespace fenceline::detail {

// Checks the targets, and begins the pass in the open list. Runs without the lock.
Result<> begin_render_pass(Recording& recording, const RenderPassDesc& desc, const Call& call);

}  // namespace fenceline::detail
