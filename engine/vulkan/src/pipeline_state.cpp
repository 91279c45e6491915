#include "pipeline_state.hpp"

#include "formats.hpp"

namespace fenceline::vulkan {
namespace {

template <class Enum, class Vulkan, std::size_t count>
Vulkan pick(Enum value, const Vulkan (&choices)[count]) {
  return choices[static_cast<std::size_t>(value)];
}

VkPrimitiveTopology to_vulkan(Topology topology) {
  return pick(topology,
              {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
               VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_LINE_STRIP, VK_PRIMITIVE_TOPOLOGY_POINT_LIST});
}

VkBlendFactor to_vulkan(BlendFactor factor) {
  return pick(
      factor,
      {VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_SRC_COLOR, VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR,
       VK_BLEND_FACTOR_SRC_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, VK_BLEND_FACTOR_DST_COLOR,
       VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR, VK_BLEND_FACTOR_DST_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA});
}

VkBlendOp to_vulkan(BlendOp op) {
  return pick(op,
              {VK_BLEND_OP_ADD, VK_BLEND_OP_SUBTRACT, VK_BLEND_OP_REVERSE_SUBTRACT, VK_BLEND_OP_MIN, VK_BLEND_OP_MAX});
}

VkStencilOp to_vulkan(StencilOp op) {
  return pick(op, {VK_STENCIL_OP_KEEP, VK_STENCIL_OP_ZERO, VK_STENCIL_OP_REPLACE, VK_STENCIL_OP_INCREMENT_AND_CLAMP,
                   VK_STENCIL_OP_DECREMENT_AND_CLAMP, VK_STENCIL_OP_INVERT, VK_STENCIL_OP_INCREMENT_AND_WRAP,
                   VK_STENCIL_OP_DECREMENT_AND_WRAP});
}

VkPipelineColorBlendAttachmentState blend_state(const ColorOutput& output) {
  const auto& [color, alpha] = output.blend;
  return {output.blend != Blend{}, to_vulkan(color.source), to_vulkan(color.target), to_vulkan(color.op),
          to_vulkan(alpha.source), to_vulkan(alpha.target), to_vulkan(alpha.op),     output.write_mask & 0b1111U};
}

VkPipelineDepthStencilStateCreateInfo depth_state(const DepthState& depth) {
  const auto face = [&](const StencilFace& stencil) {
    return VkStencilOpState{to_vulkan(stencil.fail),       to_vulkan(stencil.pass),
                            to_vulkan(stencil.depth_fail), vulkan::to_vulkan(stencil.compare),
                            depth.stencil_read_mask,       depth.stencil_write_mask};
  };
  const FormatInfo& format = format_info(depth.format);
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = format.depth,
          .depthWriteEnable = format.depth && depth.write,
          .depthCompareOp = vulkan::to_vulkan(depth.compare),
          .stencilTestEnable = format.stencil,
          .front = face(depth.stencil_front),
          .back = face(depth.stencil_back)};
}

VkPipelineRasterizationStateCreateInfo raster_state(const RenderPipelineDesc& desc) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .cullMode = pick(desc.cull, {VK_CULL_MODE_NONE, VK_CULL_MODE_BACK_BIT, VK_CULL_MODE_FRONT_BIT}),
          .frontFace = pick(desc.front, {VK_FRONT_FACE_COUNTER_CLOCKWISE, VK_FRONT_FACE_CLOCKWISE}),
          .depthBiasEnable = desc.depth.bias != 0 || desc.depth.slope_bias != 0,
          .depthBiasConstantFactor = desc.depth.bias,
          .depthBiasSlopeFactor = desc.depth.slope_bias,
          .lineWidth = 1};
}

struct VertexInput {
  explicit VertexInput(std::span<const VertexStream> streams) {
    for (std::uint32_t& index = info.vertexBindingDescriptionCount; index < streams.size(); ++index) {
      bindings[index] = {index, streams[index].stride,
                         streams[index].per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
    }
    seam::for_each_attribute(streams,
                             [&](const VertexAttribute& attribute, std::uint32_t location, std::uint32_t stream) {
                               attributes[info.vertexAttributeDescriptionCount++] = {
                                   location, stream, vulkan::to_vulkan(attribute.format), attribute.offset};
                             });
  }

  std::array<VkVertexInputBindingDescription, max_vertex_streams> bindings{};
  std::array<VkVertexInputAttributeDescription, max_vertex_attributes> attributes{};
  VkPipelineVertexInputStateCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                            .pVertexBindingDescriptions = bindings.data(),
                                            .pVertexAttributeDescriptions = attributes.data()};
};

template <class Container>
std::uint32_t count_of(const Container& container) {
  return static_cast<std::uint32_t>(container.size());
}

}  // namespace

Result<> compile(VkPipeline& pipeline, const Context& context, VkPipelineCache cache, VkPipelineLayout layout,
                 std::span<const VkPipelineShaderStageCreateInfo> stages, const RenderPipelineDesc& desc) {
  std::vector<VkFormat> formats;
  std::vector<VkPipelineColorBlendAttachmentState> blends;
  for (const ColorOutput& output : desc.color) {
    formats.push_back(vulkan::to_vulkan(output.format));
    blends.push_back(blend_state(output));
  }
  const VkFormat depth_format = vulkan::to_vulkan(desc.depth.format);
  const VkPipelineRenderingCreateInfo rendering{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = count_of(formats),
      .pColorAttachmentFormats = formats.data(),
      .depthAttachmentFormat = depth_format,
      .stencilAttachmentFormat = format_info(desc.depth.format).stencil ? depth_format : VK_FORMAT_UNDEFINED};
  const VertexInput vertex_input(desc.streams);
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = to_vulkan(desc.topology),
      .primitiveRestartEnable = desc.topology == Topology::triangle_strip || desc.topology == Topology::line_strip};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster = raster_state(desc);
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(desc.samples),
      .alphaToCoverageEnable = desc.alpha_to_coverage};
  const VkPipelineDepthStencilStateCreateInfo depth = depth_state(desc.depth);
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = count_of(blends),
                                                  .pAttachments = blends.data()};
  const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                  VK_DYNAMIC_STATE_STENCIL_REFERENCE};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = count_of(dynamic_states),
                                                 .pDynamicStates = dynamic_states.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = count_of(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &vertex_input.info,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout};
  return create(pipeline, "create a pipeline", context.vkCreateGraphicsPipelines, context.device, cache, 1U, &info,
                nullptr);
}

Result<> compile(VkPipeline& pipeline, const Context& context, VkPipelineCache cache, VkPipelineLayout layout,
                 std::span<const VkPipelineShaderStageCreateInfo> stages, const ComputePipelineDesc&) {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[0], .layout = layout};
  return create(pipeline, "create a pipeline", context.vkCreateComputePipelines, context.device, cache, 1U, &info,
                nullptr);
}

}  // namespace fenceline::vulkan
