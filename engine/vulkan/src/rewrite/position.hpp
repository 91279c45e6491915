#pragma once

#include <fenceline/seam/program.hpp>

#include "rewrite/editor.hpp"

namespace fenceline::vulkan::rewrite {

// Whether any of some variables may change a built-in output of a vertex shader. It errs towards true.
[[nodiscard]] bool may_reach_position(const seam::Stage& vertex, std::vector<Id> variables);

}  // namespace fenceline::vulkan::rewrite
