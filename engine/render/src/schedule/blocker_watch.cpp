#include "schedule/blocker_watch.hpp"

namespace fenceline::detail {

void BlockerWatch::look(Lock& lock, std::chrono::steady_clock::time_point now) {
  constexpr std::uint64_t most_bytes = 512 * mebibyte;
  const Recording::Label* blocker = recordings_.blocker(lock);
  if (blocker == nullptr) return;
  if (blocker->id != first_.recording) first_ = {blocker->id, now, ledger_.ever_retired(lock)};
  const bool too_long = now - first_.time > context_.desc().open_recording_patience;
  const bool too_much = ledger_.ever_retired(lock) - first_.ever_retired >= most_bytes;
  if (first_.reported || !(too_long || too_much)) return;
  first_.reported = true;
  context_.report(lock, MessageKind::open_recording,
                  text(describe(*blocker), " is still open, and holds back ", format_bytes(ledger_.retired(lock)),
                       " of destroyed resources; submit it or drop it"));
}

}  // namespace fenceline::detail
