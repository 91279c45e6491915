#pragma once

#include <thread>

#include "schedule/reclaimer.hpp"

namespace fenceline::detail {

// What the engine tries, from the cheapest step to the dearest, before it lets anything fail for want of room: free
// what is due and every cache, wait for the GPU one submission at a time, and ask the user.
class Pressure {
 public:
  Pressure(Context& context, Timelines& timelines, Ledger& ledger, Allocator& allocator, Resources& resources,
           Submitter& submitter, Recordings& recordings, Reclaimer& reclaimer)
      : context_(context),
        timelines_(timelines),
        ledger_(ledger),
        allocator_(allocator),
        resources_(resources),
        submitter_(submitter),
        recordings_(recordings),
        reclaimer_(reclaimer) {}

  // The steps of a Relief.
  Result<> relieve(Lock& lock, const Need& need, Error failure, const Relief::Attempt& attempt);
  // Call between frames. If their reserve has grown, it makes room for that now, while memory can be freed.
  void keep_room_for_frames(Lock& lock);

 private:
  // How far one call of `relieve` has got.
  struct Progress {
    bool has_reclaimed = false;
    bool may_ask_user = true;
    SyncPoint wait_until;  // fixed, or other threads could keep it waiting for ever
  };

  // False if no step is left.
  bool take_step(Lock& lock, const Need& need, Progress& progress);
  bool wait_for_oldest_submission(Lock& lock, SyncPoint& wait_until);
  bool ask_user(Lock& lock, const Need& need);
  [[nodiscard]] Error explain(const Held& held, const Need& need, const Error& cause) const;

  Context& context_;
  Timelines& timelines_;
  Ledger& ledger_;
  Allocator& allocator_;
  Resources& resources_;
  Submitter& submitter_;
  Recordings& recordings_;
  Reclaimer& reclaimer_;
  std::vector<std::thread::id> in_callback_;
};

}  // namespace fenceline::detail
