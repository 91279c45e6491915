#pragma once

#include "helpers.hpp"

namespace fenceline::test {

// Threads draw long runs from shared handles, while others destroy, replace and resize just what those name. Expects
// each submit to fail with a sentence that names something destroyed, or else to read back exactly the right tags.
//
// A lap tries every change at every moment, with every indexing. All moments but one are held by a barrier, and there
// the outcome is known beforehand. It takes the messages that it causes.
void race_draws_against_changes(Device& device, Messages& messages, std::uint32_t laps = 1);

}  // namespace fenceline::test
