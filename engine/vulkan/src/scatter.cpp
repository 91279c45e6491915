#include "scatter.hpp"

#include <cstring>

namespace fenceline::vulkan {
namespace {

constexpr std::uint32_t scatter_code[] = {
#include <scatter.comp.inc>
};

}  // namespace

ScatterPipeline::~ScatterPipeline() {
  context_.vkDestroyPipeline(context_.device, handle, nullptr);
  context_.vkDestroyPipelineLayout(context_.device, layout, nullptr);
}

Result<> ScatterPipeline::prepare() {
  constexpr std::string_view action = "create the pipeline for small copies";
  const std::lock_guard lock(mutex_);
  if (handle != VK_NULL_HANDLE) return {};
  if (layout == VK_NULL_HANDLE) {
    const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(VkDeviceAddress)};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &push};
    FENCELINE_TRY(create(layout, action, context_.vkCreatePipelineLayout, context_.device, &info, nullptr));
  }
  const VkShaderModuleCreateInfo module{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof scatter_code,
                                        scatter_code};
  VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                   .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                             .pName = "main"},
                                   .layout = layout};
  FENCELINE_TRY(create(info.stage.module, action, context_.vkCreateShaderModule, context_.device, &module, nullptr));
  Result<> created =
      create(handle, action, context_.vkCreateComputePipelines, context_.device, VkPipelineCache{}, 1U, &info, nullptr);
  context_.vkDestroyShaderModule(context_.device, info.stage.module, nullptr);
  return created;
}

Result<> Scatter::record(VkCommandBuffer commands, std::span<const seam::BufferCopy> copies) {
  FENCELINE_TRY(pipeline_.prepare());
  while (tables_.size() * rows_per_table < rows_used_ + copies.size()) {
    auto table = Buffer::create(
        context_, {"copy table", Category::transient, seam::Memory::staging, rows_per_table * sizeof(Row)});
    FENCELINE_TRY(table);
    tables_.push_back(std::move(*table));
  }

  context_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.handle);
  for (auto copy = copies.begin(); copy != copies.end();) {
    const std::size_t first = rows_used_ % rows_per_table;
    const seam::BufferAt rows{tables_[rows_used_ / rows_per_table].get(), first * sizeof(Row)};
    std::uint32_t count = 0;
    for (; copy != copies.end() && first + count < rows_per_table; ++copy) {
      if (!takes(*copy)) continue;
      const Row row{address_of(copy->source), address_of(copy->target), copy->size / 4};
      std::memcpy(rows.buffer->mapped + rows.offset + count++ * sizeof row, &row, sizeof row);
    }
    rows_used_ += count;
    const VkDeviceAddress address = address_of(rows);
    context_.vkCmdPushConstants(commands, pipeline_.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof address, &address);
    context_.vkCmdDispatch(commands, count, 1, 1);
  }
  return {};
}

}  // namespace fenceline::vulkan
