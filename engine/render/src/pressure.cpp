#include "pressure.hpp"

#include <algorithm>

#include "callbacks.hpp"
#include "memory.hpp"
#include "queues.hpp"
#include "reclaim.hpp"
#include "recording.hpp"

namespace fenceline::detail {

bool Relief::step() {
  if (reclaimed_ && !wait_for_oldest_submission()) {
    if (!may_ask_user_ || !core_.desc.on_memory_pressure) return false;
    may_ask_user_ = ask_user();
    reclaimed_ = false;
  }
  if (!std::exchange(reclaimed_, true)) {
    flush_all_uploads(core_);
    for (std::size_t queue = 0; queue < seam::queue_count; ++queue) wait_until_[queue] = core_.queues[queue].submitted;
  }
  poll_queues(core_);
  Lock lock(core_.mutex);
  reclaim_all(core_, lock);
  trim(core_, lock);
  return true;
}

bool Relief::wait_for_oldest_submission() {
  for (const seam::Queue queue : {seam::graphics_queue, seam::transfer_queue}) {
    if (wait_until_[queue] == 0) continue;
    const std::uint64_t oldest = std::min(core_.queues[queue].completed + 1, wait_until_[queue]);
    // Also if another thread has waited meanwhile: what came due still has to be reclaimed.
    if (oldest == wait_until_[queue]) wait_until_[queue] = 0;
    return static_cast<bool>(wait_for(core_, queue, oldest));
  }
  return false;
}

// With no lock of the engine's held, so the callback may take any of the user's. Returns whether asking again could
// help: what it drops may be too little, or in the wrong places, but under an open recording nothing can be freed.
bool Relief::ask_user() {
  constexpr std::uint64_t nominal_bytes = 256;
  const std::thread::id self = std::this_thread::get_id();
  Lock lock(core_.mutex);
  if (std::ranges::count(core_.in_pressure_callback, self) > 0) return false;  // the callback itself is allocating
  core_.in_pressure_callback.push_back(self);
  const std::uint64_t destroyed_before = core_.destroy_count;
  {
    const Unlocked unlocked(lock);
    call_user("on_memory_pressure",
              [&] { core_.desc.on_memory_pressure(need_.bytes > 0 ? need_.bytes : nominal_bytes); });
  }
  std::erase(core_.in_pressure_callback, self);
  return core_.destroy_count != destroyed_before && core_.open_recordings.empty();
}

Error Relief::explain(const Error& cause) const {
  Lock lock(core_.mutex);
  std::string message = text("out of memory for ", named(need_.kind, need_.name),
                             need_.bytes > 0 ? " of " + describe_bytes(need_.bytes) : "", ": ", cause.message, ", and ",
                             describe_bytes(core_.allocated_bytes), " are allocated");
  if (const Recording* blocker = find_blocker(core_, lock); blocker != nullptr && core_.retired_bytes > 0) {
    message += text(", of which ", describe_bytes(core_.retired_bytes), " are retired and wait for ",
                    describe(*blocker), " to close");
  }
  return {ErrorCode::out_of_memory, message};
}

}  // namespace fenceline::detail
