#pragma once

#include "random_steps.hpp"

namespace fenceline::test {

inline constexpr std::uint32_t frames_per_soak_round = 25;

// Eight threads take random steps of their own beside a frame loop, on a device that holds nothing else. Expects exact
// read-backs and flat memory.
//
// A thread that stalls with a recording open holds back all that the others destroy. So they meet after each round,
// which makes the bounds on memory hold however they are scheduled.
void soak(Device& device, std::uint32_t rounds, const RandomSteps::Finish& finish = {});

// On a busy machine a recording may stay open for long, and that is no fault.
inline DeviceDesc with_patience(DeviceDesc desc) {
  desc.open_recording_patience = std::chrono::hours(1);
  return desc;
}

}  // namespace fenceline::test
