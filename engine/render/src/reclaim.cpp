#include "reclaim.hpp"

#include "callbacks.hpp"
#include "groups.hpp"
#include "memory.hpp"
#include "queues.hpp"
#include "recording.hpp"
#include "registry.hpp"
#include "uploads.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto time_slice = std::chrono::microseconds(400);
constexpr std::size_t step_size = 32;  // records between two looks at the clock

// Does the bookkeeping of a step's records under the lock, and keeps their slow parts for finish.
class Step {
 public:
  Step(Core& core, Lock& lock) : core_(core), lock_(lock) {}

  void operator()(BufferHandle handle) {
    BufferSlot& slot = core_.buffers.at(handle);
    const Storage* storage = slot.storage.load(std::memory_order_relaxed);
    (*this)(OldStorage{storage, storage != &slot.first_storage});
    core_.buffers.recycle(handle);
  }
  void operator()(TextureHandle handle) {
    defer(free_retired(core_, lock_, core_.textures.at(handle)));
    core_.textures.recycle(handle);
  }
  void operator()(GroupHandle handle) { core_.groups.recycle(handle); }
  void operator()(PipelineHandle handle) {
    defer(std::move(core_.pipelines.at(handle).native));
    core_.pipelines.recycle(handle);
  }
  void operator()(OldStorage old) {
    defer(free_retired(core_, lock_, *old.storage));
    if (old.on_heap) core_.spare_storages.give(std::unique_ptr<Storage>(const_cast<Storage*>(old.storage)));
  }
  void operator()(seam::Group* native) { groups_[group_count_++] = native; }
  void operator()(Recording* recording) { recordings_[recording_count_++] = recording; }
  void operator()(Deleter* deleter) { slow_[slow_count_++] = {.deleter = deleter}; }

  void finish() {
    if (group_count_ > 0) recycle_native_groups(core_, lock_, {groups_.data(), group_count_});
    for (Recording* recording : std::span(recordings_.data(), recording_count_))
      recycle_recording(core_, lock_, *recording);
    if (slow_count_ == 0) return;
    const Unlocked unlocked(lock_);
    for (const Slow& slow : std::span(slow_.data(), slow_count_)) {
      delete slow.native;
      if (const std::unique_ptr<Deleter> deleter{slow.deleter}) call_user("a deleter", *deleter);
    }
  }

 private:
  struct Slow {
    seam::Object* native;
    Deleter* deleter;
  };

  void defer(std::unique_ptr<seam::Object> native) {
    if (native) slow_[slow_count_++] = {.native = native.release()};
  }

  Core& core_;
  Lock& lock_;
  std::array<Slow, step_size> slow_;
  std::size_t slow_count_ = 0;
  std::array<seam::Group*, step_size> groups_;
  std::size_t group_count_ = 0;
  std::array<Recording*, step_size> recordings_;
  std::size_t recording_count_ = 0;
};

// Returns whether more is due.
[[gnu::flatten]] bool reclaim_step(Core& core, Lock& lock) {
  core.direct_writes.flush();
  Step step(core, lock);
  const std::array<std::uint64_t, seam::queue_count> completed{core.queues[0].completed, core.queues[1].completed};
  core.deletions.reclaim(completed, [&](Retired record) { std::visit(step, record); }, step_size);
  step.finish();
  return core.deletions.has_due(completed);
}

void reclaim_for_a_slice(Core& core, Lock& lock, Clock::time_point start, std::size_t least) {
  recycle_finished_uploads(core, lock);
  for (std::size_t freed = step_size; reclaim_step(core, lock); freed += step_size) {
    if (freed >= least && Clock::now() - start >= time_slice) break;
  }
}

// The engine never waits for an open recording, so all that it can do about a forgotten one is to say so.
void report_blocker(Core& core, Lock& lock, const Activity& activity, Clock::time_point now) {
  constexpr std::uint64_t most_bytes = 512 << 20;
  Recording* blocker = find_blocker(core, lock);
  if (blocker == nullptr || blocker->reported) return;
  // What was retired before it was first seen does not count: a frame may well drop a whole level.
  if (blocker->blocking_since) blocker->blocked_bytes += activity.retired_bytes;
  if (!blocker->blocking_since) blocker->blocking_since = now;
  if (now - *blocker->blocking_since <= core.desc.open_recording_patience && blocker->blocked_bytes < most_bytes)
    return;
  blocker->reported = true;
  const std::string message = text(describe(*blocker), " is still open, and holds back ",
                                   describe_bytes(core.retired_bytes), " of destroyed resources; submit it or drop it");
  const Unlocked unlocked(lock);
  seam::report(core.desc, {MessageKind::open_recording, message});
}

}  // namespace

void reclaim_all(Core& core, Lock& lock) { reclaim_for_a_slice(core, lock, {}, SIZE_MAX); }

void reclaim_a_little(Core& core, Lock& lock) { reclaim_for_a_slice(core, lock, Clock::now(), 0); }

void reclaim_round(Core& core, Lock& lock, Clock::time_point start) {
  const Activity activity = std::exchange(core.activity, {});
  // Whoever creates pays to reclaim twice as much, whatever the clock says, so a backlog shrinks under any churn.
  reclaim_for_a_slice(core, lock, start, 2 * activity.created);
  report_blocker(core, lock, activity, start);
  free_idle_spares(core, lock);
  // No faster than at 120 frames a second, or an uncapped loop would give back what it needs a moment later.
  if (start - core.last_ageing < std::chrono::milliseconds(8)) return;
  core.last_ageing = start;
  free_idle_memory(core, lock);
}

void reclaim_overdue(Core& core, Lock& lock) {
  core.unpaced_bytes = 0;
  {
    const Unlocked unlocked(lock);
    flush_all_uploads(core);
    limit_submissions_in_flight(core);
    poll_queues(core);
  }
  reclaim_round(core, lock, Clock::now());

  // Frames bound what is in flight. Without them, and with a GPU that lags, only a wait can.
  if (std::exchange(core.presented_since_overdue, false)) return;
  while (core.retired_bytes >= 3 * overdue_bytes) {
    const auto awaited = core.deletions.next_due();
    if (!awaited) return;
    for (const seam::Queue queue : {seam::graphics_queue, seam::transfer_queue}) {
      const Unlocked unlocked(lock);
      if (!wait_for(core, queue, (*awaited)[queue])) return;
    }
    reclaim_all(core, lock);
  }
}

void drain(Core& core, Lock& lock) {
  do {
    discard_uploads(core, lock);
    // A lost device finishes nothing, but nor does it read anything.
    for (Queue& queue : core.queues) queue.completed = queue.submitted.load();
    reclaim_all(core, lock);
  } while (core.deletions.next_due() || core.queues[0].pending || core.queues[1].pending);
}

}  // namespace detail

void Device::retire(Deleter deleter) {
  auto boxed = std::make_unique<Deleter>(std::move(deleter));
  detail::Visit visit(core());  // also as the device goes, which drains what its deleters retire
  if (visit) detail::reclaim_if_overdue(*core_, visit.lock);
  detail::retire(*core_, visit.lock, boxed.release());
  ++core_->activity.created;
}

void Device::reclaim() {
  const detail::Visit visit(core(), detail::Visit::unlocked);
  if (!visit) return;
  detail::flush_all_uploads(*core_);
  detail::poll_queues(*core_);
  detail::Lock lock(core_->mutex);
  detail::reclaim_all(*core_, lock);
  core_->last_ageing = {};
  detail::reclaim_round(*core_, lock, detail::Clock::now());
}

}  // namespace fenceline
