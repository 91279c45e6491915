// Checks what flows into and out of the stages of a render pipeline: attributes, values between stages, and colours.
#pragma once

#include <fenceline/render/pipeline.hpp>
#include <fenceline/render/result.hpp>
#include <fenceline/seam/spirv.hpp>
#include <fenceline/seam/text.hpp>

namespace fenceline::detail {

template <class... Parts>
Error fault(const Shader& shader, const Parts&... parts) {
  return {ErrorCode::misuse, seam::text("shader \"", shader.name, "\" ", parts...)};
}

Result<> check_vertex_stage(const RenderPipelineDesc& desc, const seam::spirv::Module& vertex);
Result<> check_fragment_stage(const RenderPipelineDesc& desc, const seam::spirv::Module& vertex,
                              const seam::spirv::Module& fragment);
// One stage may declare fewer members than the other, but those must be the same.
Result<> check_same_constants(const RenderPipelineDesc& desc, const seam::spirv::Module& vertex,
                              const seam::spirv::Module& fragment);

}  // namespace fenceline::detail
