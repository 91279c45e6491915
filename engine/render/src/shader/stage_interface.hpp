// Checks what flows into and out of the stages of a render pipeline: attributes, values between stages, and colours.
#pragma once

#include <fenceline/render/reports.hpp>
#include <fenceline/seam/program.hpp>

namespace fenceline::detail {

Result<> check_vertex_stage(const RenderPipelineDesc& desc, const seam::Stage& vertex, const Limits& limits);
Result<> check_fragment_stage(const RenderPipelineDesc& desc, const seam::Stage& vertex, const seam::Stage& fragment);
// Push constants may overlap in any way. But FENCELINE_CONSTANTS has no offsets, so where both stages use that, one may
// declare fewer members than the other, and those must be the same.
Result<> check_same_constants(const seam::Stage& vertex, const seam::Stage& fragment);

}  // namespace fenceline::detail
