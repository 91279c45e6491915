// What the engine tries, from the cheapest step to the dearest, before it lets anything fail for want of room.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

struct Need {
  std::string_view kind;
  std::string_view name;
  std::uint64_t bytes = 0;  // 0 for what only the driver knows the size of
};

class Relief {
 public:
  Relief(Core& core, const Need& need) : core_(core), need_(need) {}

  // Takes the next step; false if none is left. Runs without the lock.
  bool step();
  // The error to give up with. Runs without the lock.
  [[nodiscard]] Error explain(const Error& cause) const;

 private:
  bool wait_for_oldest_submission();
  bool ask_user();

  Core& core_;
  Need need_;
  bool may_ask_user_ = true;
  bool reclaimed_ = false;
  std::array<std::uint64_t, seam::queue_count> wait_until_{};  // fixed, or other threads could keep it waiting for ever
};

// Repeats an attempt for as long as it runs out of memory and there is relief to be had. May let go of the lock.
template <class Attempt>
auto with_relief(Core& core, Lock& lock, const Need& need, Attempt attempt) -> decltype(attempt()) {
  for (Relief relief(core, need);;) {
    auto result = attempt();
    if (result) return result;
    const Unlocked unlocked(lock);
    if (result.error().code != ErrorCode::out_of_memory) return from_backend(core, result.error());
    if (relief.step()) continue;
    FENCELINE_TRY(check_device(core));
    return relief.explain(result.error());
  }
}

}  // namespace fenceline::detail
