// The memory that uploads pass through. The queues share one pool, of which background uploads may hold half, so that
// they do not make a frame's uploads wait.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

// What data is cut into, where it need not arrive whole. Several pieces are in flight while the next is being filled.
std::uint64_t piece_bytes(const Core& core);

// Copies up to the staging limit to memory of the queue's pending set. May let go of the lock, so look the target up
// afterwards.
Result<seam::BufferAt> stage(Core& core, Lock& lock, seam::Queue queue, Bytes data);

}  // namespace fenceline::detail
