// Derives the forms of a shader from its SPIR-V.
//
// A merged draw can neither push nor bind, so its form reads through the draw's record, which the draw index finds: the
// constants, blocks and further streams by address, and textures from the table. An entry of that is the same for a
// whole draw, and Vulkan keeps the draws of a multi-draw apart, so it needs no non-uniform decoration. The built-ins
// that a run changes are put back.
//
// Every form has an invariant position, since a depth pre-pass and the pass after it may run different ones.
#pragma once

#include "rewrite/plan.hpp"

namespace fenceline::vulkan::rewrite {

// One stage of a program, as the driver is to have it for a plan that was made for that program.
[[nodiscard]] seam::spirv::Words apply(const Plan& plan, const seam::Program& program, const seam::Stage& stage,
                                       bool may_store = true);

}  // namespace fenceline::vulkan::rewrite
