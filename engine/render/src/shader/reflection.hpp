// Reads what shaders declare, so that a pipeline needs no layout and every draw can be checked against it.
#pragma once

#include <fenceline/seam/objects.hpp>
#include <string>

namespace fenceline::detail {

// Checks the stages against each other, and against the vertex streams and colour outputs.
Result<seam::PipelineLayout> reflect(const RenderPipelineDesc& desc);
Result<seam::PipelineLayout> reflect(const ComputePipelineDesc& desc);

// A layout in GLSL's words, such as "(uniform, sampler2D)".
std::string describe(const seam::GroupLayout& layout);

}  // namespace fenceline::detail
