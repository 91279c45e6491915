#pragma once

#include "schedule/blocker_watch.hpp"

namespace fenceline::detail {

// Decides when, and for how long, what the deletion queue says is due gets freed. Nothing else frees what the GPU has
// seen. Any of this may run the user's deleters.
class Reclaimer {
 public:
  using Clock = std::chrono::steady_clock;

  Reclaimer(Context& context, Timelines& timelines, Ledger& ledger, const Stores& stores, DirectWrites& direct_writes,
            UploadSets& sets, Submitter& submitter, Recordings& recordings)
      : timelines_(timelines),
        ledger_(ledger),
        stores_(stores),
        direct_writes_(direct_writes),
        sets_(sets),
        submitter_(submitter),
        recordings_(recordings),
        blocker_watch_(context, ledger, recordings) {}

  // As far as the queues' progress is known.
  void free_all_due(Lock& lock) { free_due(lock, {}, SIZE_MAX); }
  // So that a loop of recordings without frames uses its lists again.
  void free_for_a_moment(Lock& lock) { free_due(lock, Clock::now(), 0); }
  // A frame's share: frees what is due until its time from `start` is spent, and ages what is idle.
  void do_round(Lock& lock, Clock::time_point start);
  // Sends the uploads, looks at the queues, frees all that is due, and does a round.
  void do_full_round(Lock& lock);

  // Call before creating or retiring. It keeps memory bounded where no frames run.
  void catch_up_if_behind(Lock& lock) {
    constexpr std::size_t most_records = 8192;
    if (ledger_.ever_retired(lock) - retired_when_paced_ >= most_unpaced_bytes ||
        stores_.deletions.activity(lock).retired >= most_records) [[unlikely]] {
      catch_up(lock);
    }
  }
  void note_present(const Held& held);

  // Frees every cache and spare.
  void trim(Lock& lock);
  // Waits for the GPU, and frees all that has been retired. No recording is open.
  void drain(Lock& lock);

 private:
  static constexpr std::uint64_t most_unpaced_bytes = 64 * mebibyte;

  void free_due(Lock& lock, Clock::time_point start, std::size_t at_least);
  void finish_reclaimed(Lock& lock);
  void catch_up(Lock& lock);
  void sweep_spares(Lock& lock, Sweep which);
  void sweep_memory(Lock& lock, Sweep which);

  Timelines& timelines_;
  Ledger& ledger_;
  const Stores stores_;
  DirectWrites& direct_writes_;
  UploadSets& sets_;
  Submitter& submitter_;
  Recordings& recordings_;
  BlockerWatch blocker_watch_;
  std::uint64_t retired_when_paced_ = 0;  // Ledger::ever_retired at the last present or catch_up
  bool presented_since_catch_up_ = false;
  Clock::time_point last_ageing_;
};

}  // namespace fenceline::detail
