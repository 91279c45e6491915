#pragma once

#include <chrono>

#include "record/recordings.hpp"

namespace fenceline::detail {

// The engine never waits for an open recording, so all that it can do about a forgotten one is to say so.
class BlockerWatch {
 public:
  BlockerWatch(Context& context, Ledger& ledger, Recordings& recordings)
      : context_(context), ledger_(ledger), recordings_(recordings) {}

  void look(Lock& lock, std::chrono::steady_clock::time_point now);

 private:
  // As it was first seen. What was retired before that does not count: a frame may well drop a whole level.
  struct Sighting {
    RecordingId recording{};
    std::chrono::steady_clock::time_point time{};
    std::uint64_t ever_retired = 0;
    bool reported = false;
  };

  Context& context_;
  Ledger& ledger_;
  Recordings& recordings_;
  Sighting first_;
};

}  // namespace fenceline::detail
