#pragma once

#include <fenceline/seam/program.hpp>

namespace fenceline::detail {

// A variable's own name, or its block's; or, in a stripped module, its id as a disassembler shows it.
std::string name_of(const seam::spirv::Module& module, seam::spirv::Id variable);

// Fills in a stage's variables, and whether it writes by address, by following its code.
void find_variables(seam::Stage& stage);

}  // namespace fenceline::detail
