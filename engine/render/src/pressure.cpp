#include "pressure.hpp"

#include <algorithm>

#include "memory.hpp"
#include "queues.hpp"
#include "reclaim.hpp"
#include "recording.hpp"

namespace fenceline::detail {

bool Relief::step() {
  if (reclaimed_ && !wait_for_oldest_submission()) {
    if (!std::exchange(may_ask_user_, false) || !core_.desc.on_memory_pressure) return false;
    call_user();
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

// With no lock of the engine's held, so the callback may take any of the user's.
void Relief::call_user() {
  const std::thread::id self = std::this_thread::get_id();
  Lock lock(core_.mutex);
  if (std::ranges::count(core_.in_pressure_callback, self) > 0) return;  // the callback itself is allocating
  core_.in_pressure_callback.push_back(self);
  {
    const Unlocked unlocked(lock);
    core_.desc.on_memory_pressure(need_.bytes);
  }
  std::erase(core_.in_pressure_callback, self);
}

Error Relief::explain(const Error& cause) const {
  Lock lock(core_.mutex);
  std::string message = text("out of memory for ", named(need_.kind, need_.name), " of ", describe_bytes(need_.bytes),
                             ": ", cause.message, ", and ", describe_bytes(core_.allocated_bytes), " are allocated");
  if (const Recording* blocker = find_blocker(core_, lock); blocker != nullptr && core_.retired_bytes > 0) {
    message += text(", of which ", describe_bytes(core_.retired_bytes), " are retired and wait for ",
                    describe(*blocker), " to close");
  }
  return {ErrorCode::out_of_memory, message};
}

}  // namespace fenceline::detail
