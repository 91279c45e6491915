#include "pressure.hpp"

#include "memory.hpp"
#include "queues.hpp"
#include "reclaim.hpp"
#include "recording.hpp"

namespace fenceline::detail {

bool Relief::step() {
  if (reclaimed_ && !wait_for_oldest_submission()) {
    if (std::exchange(asked_user_, true) || !core_.desc.on_memory_pressure) return false;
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

void Relief::call_user() {
  const std::lock_guard one_at_a_time(core_.relieving);
  if (std::exchange(core_.in_pressure_callback, true)) return;  // the callback itself is allocating
  core_.desc.on_memory_pressure(bytes_);
  core_.in_pressure_callback = false;
}

Error Relief::explain(std::string_view kind, std::string_view name, const Error& cause) const {
  Lock lock(core_.mutex);
  std::string message = text("out of memory for ", named(kind, name), " of ", describe_bytes(bytes_), ": ",
                             cause.message, ", and ", describe_bytes(core_.allocated_bytes), " are allocated");
  if (const Recording* blocker = find_blocker(core_, lock); blocker != nullptr && core_.retired_bytes > 0) {
    message += text(", of which ", describe_bytes(core_.retired_bytes), " are retired and wait for ",
                    describe(*blocker), " to close");
  }
  return {ErrorCode::out_of_memory, message};
}

}  // namespace fenceline::detail
