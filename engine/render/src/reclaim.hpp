// Frees what the deletion queue says is due: the only place where a resource that the GPU has seen is freed.
// All of these may let go of the lock, and may run the user's deleters.
#pragma once

#include <chrono>

#include "core.hpp"

namespace fenceline::detail {

// Frees all that is due, as far as the queues' progress is known.
void reclaim_all(Core& core, Lock& lock);

// A frame's share: frees what is due until its time slice from `start` is spent, and ages the caches.
void reclaim_round(Core& core, Lock& lock, std::chrono::steady_clock::time_point start);

// Frees what is due for one time slice, so that a loop of recordings without frames reuses its lists.
void reclaim_a_little(Core& core, Lock& lock);

// Does a round if much has been retired since the last one, which keeps memory bounded where no frames run.
inline constexpr std::uint64_t overdue_bytes = 64 << 20;
void reclaim_overdue(Core& core, Lock& lock);
inline void reclaim_if_overdue(Core& core, Lock& lock) {
  constexpr std::size_t overdue_records = 8192;
  if (core.unpaced_bytes >= overdue_bytes || core.activity.retired >= overdue_records) reclaim_overdue(core, lock);
}

// Frees everything. The GPU is idle, and no recording is open.
void drain(Core& core, Lock& lock);

}  // namespace fenceline::detail
