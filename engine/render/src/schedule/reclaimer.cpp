#include "schedule/reclaimer.hpp"

#include <algorithm>

namespace fenceline::detail {

void Reclaimer::free_due(Lock& lock, Clock::time_point start, std::size_t at_least) {
  constexpr auto time_slice = std::chrono::microseconds(400);
  sets_.recycle_finished(lock);
  finish_reclaimed(lock);  // another call may have been held up before it could, by a deleter
  for (std::size_t freed = 0; stores_.deletions.has_due(lock, timelines_.completed(lock)); freed += Garbage::capacity) {
    if (freed > 0 && freed >= at_least && Clock::now() - start >= time_slice) break;
    direct_writes_.flush(lock);
    stores_.deletions.reclaim_some(lock, timelines_.completed(lock));
    finish_reclaimed(lock);
  }
}

void Reclaimer::finish_reclaimed(Lock& lock) {
  stores_.group_forms.clear_reclaimed(lock);  // first, since a transient group may be cut from its recording's pools
  recordings_.recycle_reclaimed(lock);
}

void Reclaimer::do_round(Lock& lock, Clock::time_point start) {
  // Whoever creates pays to free twice as much, whatever the clock says, so a backlog shrinks under any churn.
  free_due(lock, start, 2 * stores_.deletions.take_activity(lock).created);
  blocker_watch_.look(lock, start);
  sweep_spares(lock, Sweep::long_idle);
  // No faster than at 120 frames a second, or an uncapped loop would give back what it needs a moment later.
  if (start - last_ageing_ < std::chrono::milliseconds(8)) return;
  last_ageing_ = start;
  sweep_memory(lock, Sweep::long_idle);
}

void Reclaimer::do_full_round(Lock& lock) {
  submitter_.flush_all(lock);
  timelines_.poll(lock);
  free_all_due(lock);
  last_ageing_ = {};
  do_round(lock, Clock::now());
}

void Reclaimer::catch_up(Lock& lock) {
  retired_when_paced_ = ledger_.ever_retired(lock);
  submitter_.flush_all(lock);
  timelines_.limit_submissions_in_flight(lock);
  timelines_.poll(lock);
  do_round(lock, Clock::now());

  // Frames bound what is in flight. Without them, and with a GPU that lags, only a wait can.
  if (std::exchange(presented_since_catch_up_, false)) return;
  while (ledger_.retired(lock) >= 3 * most_unpaced_bytes) {
    const std::optional<SyncPoint> awaited = stores_.deletions.next_due(lock);
    if (!awaited || !timelines_.wait(lock, *awaited)) return;
    free_all_due(lock);
  }
}

void Reclaimer::note_present(const Held& held) {
  retired_when_paced_ = ledger_.ever_retired(held);
  presented_since_catch_up_ = true;
}

void Reclaimer::sweep_spares(Lock& lock, Sweep which) {
  recordings_.sweep(lock, which);
  stores_.group_forms.sweep_spares(lock, which);
  stores_.moved_storage.sweep(lock, which);
  sets_.sweep(lock, which);
  stores_.deletions.sweep(lock, which);
}

void Reclaimer::sweep_memory(Lock& lock, Sweep which) {
  stores_.allocator.sweep(lock, which);
  stores_.group_forms.sweep_pools(lock, which);
}

void Reclaimer::trim(Lock& lock) {
  sweep_memory(lock, Sweep::all);
  sweep_spares(lock, Sweep::all);
}

// It goes round again for whatever the user's deleters retire or upload.
void Reclaimer::drain(Lock& lock) {
  const auto has_unsent = [&](Queue queue) { return sets_.has_unsent(lock, queue); };
  do {
    sets_.discard_unsent(lock);
    for (const Queue queue : all_queues) timelines_.wait_before_freeing(lock, queue, UINT64_MAX);
    free_all_due(lock);
  } while (stores_.deletions.next_due(lock) || std::ranges::any_of(all_queues, has_unsent));
}

}  // namespace fenceline::detail
