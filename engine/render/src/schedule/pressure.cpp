#include "schedule/pressure.hpp"

#include <algorithm>

#include "base/callbacks.hpp"

namespace fenceline::detail {

Result<> Pressure::relieve(Lock& lock, const Need& need, Error failure, const Relief::Attempt& attempt) {
  for (Progress progress; failure.code == ErrorCode::out_of_memory;) {
    if (!take_step(lock, need, progress)) {
      FENCELINE_TRY(context_.check_not_lost(lock));
      return explain(lock, need, failure);
    }
    const Result<> result = attempt();
    if (result) return {};
    failure = result.error();
  }
  return context_.note(lock, std::move(failure));
}

bool Pressure::take_step(Lock& lock, const Need& need, Progress& progress) {
  if (progress.has_reclaimed && !wait_for_oldest_submission(lock, progress.wait_until)) {
    if (!progress.may_ask_user || !context_.desc().on_memory_pressure) return false;
    progress = {.may_ask_user = ask_user(lock, need), .wait_until = {}};
  }
  if (!progress.has_reclaimed) {
    submitter_.flush_all(lock);
    progress.wait_until = timelines_.submitted(lock);
    progress.has_reclaimed = true;
  }
  timelines_.poll(lock);
  reclaimer_.free_all_due(lock);
  reclaimer_.trim(lock);
  return true;
}

bool Pressure::wait_for_oldest_submission(Lock& lock, SyncPoint& wait_until) {
  for (const Queue queue : all_queues) {
    if (wait_until[queue] == 0) continue;
    const std::uint64_t oldest = std::min(timelines_.completed(lock)[queue] + 1, wait_until[queue]);
    // Also if another thread has waited meanwhile: what came due still has to be reclaimed.
    if (oldest == wait_until[queue]) wait_until[queue] = 0;
    return static_cast<bool>(timelines_.wait(lock, queue, oldest));
  }
  return false;
}

// Returns whether asking again could help: what the user drops may be too little, or in the wrong places, but under an
// open recording nothing can be freed.
bool Pressure::ask_user(Lock& lock, const Need& need) {
  constexpr std::uint64_t nominal_bytes = 256;
  const std::thread::id self = std::this_thread::get_id();
  if (std::ranges::count(in_callback_, self) > 0) return false;  // the callback itself is allocating
  in_callback_.push_back(self);
  const std::uint64_t destroyed_before = resources_.destroy_count(lock);
  lock.without([&] {
    call_user("on_memory_pressure",
              [&] { context_.desc().on_memory_pressure(need.bytes > 0 ? need.bytes : nominal_bytes); });
  });
  std::erase(in_callback_, self);
  return resources_.destroy_count(lock) != destroyed_before && !recordings_.any_open(lock);
}

Error Pressure::explain(const Held& held, const Need& need, const Error& cause) const {
  std::string message =
      text("out of memory for ", named(need.kind, need.name), need.bytes > 0 ? " of " + format_bytes(need.bytes) : "",
           ": ", cause.message, ", and ", format_bytes(ledger_.allocated(held)), " are allocated");
  if (const Recording::Label* blocker = recordings_.blocker(held); blocker != nullptr && ledger_.retired(held) > 0) {
    message += text(", of which ", format_bytes(ledger_.retired(held)), " are retired and wait for ",
                    describe(*blocker), " to close");
  }
  return {ErrorCode::out_of_memory, message};
}

void Pressure::keep_room_for_frames(Lock& lock) {
  if (!allocator_.frame_reserve(lock).next_frame() || allocator_.reserve_shortfall(lock) == 0) return;
  const Error no_room{ErrorCode::out_of_memory};
  // If there is no room to be had, the frame that needs it will say so.
  (void)relieve(lock, {"frame", "", allocator_.reserve_shortfall(lock)}, no_room,
                [&] { return allocator_.reserve_shortfall(lock) == 0 ? Result<>() : no_room; });
}

}  // namespace fenceline::detail
