// Reads what shaders use, so that a pipeline needs no layout and every draw can be checked against it.
#pragma once

#include <fenceline/render/reports.hpp>
#include <fenceline/seam/program.hpp>

namespace fenceline::detail {

// These load the stages, and check them against each other, the vertex streams, the colour outputs and the limits.
Result<seam::Program> reflect(const RenderPipelineDesc& desc, const Limits& limits);
Result<seam::Program> reflect(const ComputePipelineDesc& desc, const Limits& limits);

}  // namespace fenceline::detail
