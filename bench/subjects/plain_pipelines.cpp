// PlainVulkan's layouts and pipelines.
#include "plain_vulkan.hpp"

namespace fenceline::bench {
namespace {

VkPipelineShaderStageCreateInfo create_stage(VkDevice device, VkShaderStageFlagBits stage, const Shader& shader) {
  const VkShaderModuleCreateInfo module{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                        shader.spirv.size_bytes(), shader.spirv.data()};
  VkPipelineShaderStageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
  must(vkCreateShaderModule(device, &module, nullptr, &info.module));
  return info;
}

VkBlendFactor factor_of(BlendFactor factor) {
  switch (factor) {
    case BlendFactor::zero: return VK_BLEND_FACTOR_ZERO;
    case BlendFactor::one: return VK_BLEND_FACTOR_ONE;
    case BlendFactor::source_alpha: return VK_BLEND_FACTOR_SRC_ALPHA;
    case BlendFactor::one_minus_source_alpha: return VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    default: fail("plain Vulkan lacks a blend factor");
  }
}

struct VertexInput {
  explicit VertexInput(std::span<const VertexStream> described) {
    for (const VertexStream& stream : described) {
      for (const VertexAttribute& attribute : stream.attributes)
        attributes.push_back(
            {count_of(attributes), count_of(streams), plain_format_of(attribute.format), attribute.offset});
      streams.push_back({count_of(streams), stream.stride,
                         stream.per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
    }
  }

  std::vector<VkVertexInputBindingDescription> streams;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

struct ColorOutputs {
  explicit ColorOutputs(std::span<const ColorOutput> described) {
    for (const auto& [format, blend, write_mask] : described) {
      formats.push_back(plain_format_of(format));
      blends.push_back({blend != Blend{}, factor_of(blend.color.source), factor_of(blend.color.target), VK_BLEND_OP_ADD,
                        factor_of(blend.alpha.source), factor_of(blend.alpha.target), VK_BLEND_OP_ADD, write_mask});
    }
  }

  std::vector<VkFormat> formats;
  std::vector<VkPipelineColorBlendAttachmentState> blends;
};

}  // namespace

VkFormat plain_format_of(Format format) {
  switch (format) {
    case Format::none: return VK_FORMAT_UNDEFINED;
    case Format::rgba8_unorm: return VK_FORMAT_R8G8B8A8_UNORM;
    case Format::rgba16_float: return VK_FORMAT_R16G16B16A16_SFLOAT;
    case Format::rg32_float: return VK_FORMAT_R32G32_SFLOAT;
    case Format::rgb32_float: return VK_FORMAT_R32G32B32_SFLOAT;
    case Format::rgba32_float: return VK_FORMAT_R32G32B32A32_SFLOAT;
    case Format::r32_uint: return VK_FORMAT_R32_UINT;
    case Format::rgba32_uint: return VK_FORMAT_R32G32B32A32_UINT;
    case Format::depth32_float: return VK_FORMAT_D32_SFLOAT;
    default: fail("plain Vulkan lacks the format " + std::string(format_info(format).name));
  }
}

VkDescriptorSetLayout PlainVulkan::create_set_layout(std::span<const VkDescriptorSetLayoutBinding> bindings) const {
  const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                             count_of(bindings), bindings.data()};
  VkDescriptorSetLayout layout{};
  must(vkCreateDescriptorSetLayout(device, &info, nullptr, &layout));
  return layout;
}

VkPipelineLayout PlainVulkan::create_pipeline_layout(std::span<const VkDescriptorSetLayout> sets,
                                                     const VkPushConstantRange& constants) const {
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = count_of(sets),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = constants.size > 0 ? 1U : 0U,
                                        .pPushConstantRanges = &constants};
  VkPipelineLayout layout{};
  must(vkCreatePipelineLayout(device, &info, nullptr, &layout));
  return layout;
}

VkPipeline PlainVulkan::create_pipeline(const RenderPipelineDesc& desc, VkPipelineLayout layout, Extent size) const {
  std::vector stages{create_stage(device, VK_SHADER_STAGE_VERTEX_BIT, desc.vertex)};
  if (!desc.fragment.spirv.empty()) stages.push_back(create_stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, desc.fragment));
  const VertexInput vertices(desc.streams);
  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   .vertexBindingDescriptionCount = count_of(vertices.streams),
                                                   .pVertexBindingDescriptions = vertices.streams.data(),
                                                   .vertexAttributeDescriptionCount = count_of(vertices.attributes),
                                                   .pVertexAttributeDescriptions = vertices.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                        nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport whole{0, 0, static_cast<float>(size.width), static_cast<float>(size.height), 0, 1};
  const VkRect2D scissor{{}, {size.width, size.height}};
  const VkPipelineViewportStateCreateInfo viewport{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &whole, 1, &scissor};
  const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                 count_of(states), states.data()};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .cullMode = desc.cull == Cull::back ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr,
                                                     0, VK_SAMPLE_COUNT_1_BIT};
  const bool has_depth = desc.depth.format != Format::none;
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = has_depth,
                                                    .depthWriteEnable = has_depth,
                                                    .depthCompareOp = plain_compare_of(desc.depth.compare)};
  const ColorOutputs outputs(desc.color);
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = count_of(outputs.blends),
                                                  .pAttachments = outputs.blends.data()};
  const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = count_of(outputs.formats),
                                                .pColorAttachmentFormats = outputs.formats.data(),
                                                .depthAttachmentFormat = plain_format_of(desc.depth.format)};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = count_of(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = size.width == 0 ? &dynamic : nullptr,
                                          .layout = layout};
  VkPipeline pipeline{};
  must(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  for (const auto& stage : stages) vkDestroyShaderModule(device, stage.module, nullptr);
  return pipeline;
}

VkPipeline PlainVulkan::create_pipeline(const Shader& compute, VkPipelineLayout layout) const {
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                         create_stage(device, VK_SHADER_STAGE_COMPUTE_BIT, compute), layout};
  VkPipeline pipeline{};
  must(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  vkDestroyShaderModule(device, info.stage.module, nullptr);
  return pipeline;
}

}  // namespace fenceline::bench
