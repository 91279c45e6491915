#pragma once

#include "context.hpp"

namespace fenceline::vulkan {

// Compiles stages with the fixed-function state of a description.
Result<> compile(VkPipeline& pipeline, const Context& context, VkPipelineCache cache, VkPipelineLayout layout,
                 std::span<const VkPipelineShaderStageCreateInfo> stages, const RenderPipelineDesc& desc);
Result<> compile(VkPipeline& pipeline, const Context& context, VkPipelineCache cache, VkPipelineLayout layout,
                 std::span<const VkPipelineShaderStageCreateInfo> stages, const ComputePipelineDesc& desc);

}  // namespace fenceline::vulkan
