#pragma once

#include <fenceline/seam/backend.hpp>

namespace fenceline::detail {

// These check a description against the device and its shaders, and give what those declare. They ask the backend.
Result<seam::PipelineLayout> check_pipeline(const seam::Backend& backend, const RenderPipelineDesc& desc);
Result<seam::PipelineLayout> check_pipeline(const seam::Backend& backend, const ComputePipelineDesc& desc);

}  // namespace fenceline::detail
