#pragma once

#include <fenceline/seam/program.hpp>

namespace fenceline::detail {

// Fills in the sets of a program from the variables of its stages.
Result<> find_declarations(seam::Program& program);

// In GLSL's words: "sampler2D[3]"; and for a set, "(uniform, sampler2D at 3)".
std::string describe(const seam::Declaration& declaration);
std::string describe(const seam::SetLayout& layout);

}  // namespace fenceline::detail
