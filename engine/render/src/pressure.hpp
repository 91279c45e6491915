// What the engine tries, from the cheapest step to the dearest, before it lets an allocation fail.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

struct Need {
  std::string_view kind;
  std::string_view name;
  std::uint64_t bytes;
  bool for_recording = false;  // then nothing that the user drops could be freed in time
};

class Relief {
 public:
  Relief(Core& core, const Need& need) : core_(core), need_(need), may_ask_user_(!need.for_recording) {}

  // Takes the next step; false if none is left. Runs without the lock.
  bool step();
  // The error to give up with.
  [[nodiscard]] Error explain(const Error& cause) const;

 private:
  bool wait_for_oldest_submission();
  void call_user();

  Core& core_;
  Need need_;
  bool may_ask_user_;
  bool reclaimed_ = false;
  std::array<std::uint64_t, seam::queue_count> wait_until_{};  // fixed, or other threads could keep it waiting for ever
};

// Repeats an allocation for as long as it runs out of memory and there is relief to be had. Runs without the lock.
template <class Attempt>
auto with_relief(Core& core, const Need& need, Attempt attempt) -> decltype(attempt()) {
  for (Relief relief(core, need);;) {
    auto result = attempt();
    if (result || result.error().code != ErrorCode::out_of_memory) return result;
    if (relief.step()) continue;
    FENCELINE_TRY(check_device(core));
    return relief.explain(result.error());
  }
}

}  // namespace fenceline::detail
