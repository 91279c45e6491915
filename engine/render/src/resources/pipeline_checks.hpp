#pragma once

#include <fenceline/seam/backend.hpp>
#include <fenceline/seam/program.hpp>

namespace fenceline::detail {

// These check a description against the device and its shaders, and give those, parsed. They ask the backend.
Result<seam::Program> check_pipeline(const seam::Backend& backend, const RenderPipelineDesc& desc);
Result<seam::Program> check_pipeline(const seam::Backend& backend, const ComputePipelineDesc& desc);

}  // namespace fenceline::detail
