#pragma once

#include <fenceline/seam/program.hpp>

namespace fenceline::detail {

// Fills in a stage's inputs and outputs. It has its variables.
Result<> find_ports(seam::Stage& stage);

}  // namespace fenceline::detail
