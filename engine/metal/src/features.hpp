#pragma once

#include <fenceline/seam/program.hpp>

namespace fenceline::metal {

/// Fails, by name, for a capability that is not on the list of those that Metal's Mac2 family has.
Result<> check_capabilities(const seam::Stage& stage);

}  // namespace fenceline::metal
