#include "layouts.hpp"

#include <algorithm>

namespace fenceline::vulkan {

std::uint32_t sets_in_pool(const Context& context, std::size_t pools_before) {
  return context.sets_per_pool << std::min<std::size_t>(pools_before, 4);
}

Result<> create_pool(VkDescriptorPool& pool, const Context& context, std::uint32_t sets,
                     std::span<const VkDescriptorPoolSize> sizes) {
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = sets,
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  return create(pool, "create a descriptor pool", context.vkCreateDescriptorPool, context.device, &info, nullptr);
}

Layouts::~Layouts() {
  for (const auto& [_, layout] : pipeline_layouts_) context_.vkDestroyPipelineLayout(context_.device, layout, nullptr);
  for (const auto& [_, layout] : set_layouts_)
    context_.vkDestroyDescriptorSetLayout(context_.device, layout.handle, nullptr);
}

Result<SetLayout*> Layouts::set_layout(const BindingTypes& types) {
  const std::lock_guard lock(mutex_);
  SetLayout& layout = set_layouts_[types];
  if (layout.handle != VK_NULL_HANDLE) return &layout;

  std::array<VkDescriptorSetLayoutBinding, max_bindings> bindings{};
  VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .pBindings = bindings.data()};
  for (std::uint32_t& index = info.bindingCount; index < max_bindings && types[index] != BindingType::none; ++index) {
    bindings[index] = {index, to_vulkan(types[index]), 1, all_stages};
  }
  layout.types = types;
  FENCELINE_TRY(create(layout.handle, "create a set layout", context_.vkCreateDescriptorSetLayout, context_.device,
                       &info, nullptr));
  return &layout;
}

Result<VkPipelineLayout> Layouts::pipeline_layout(const Sets& sets) {
  const std::lock_guard lock(mutex_);
  VkPipelineLayout& layout = pipeline_layouts_[sets];
  if (layout != VK_NULL_HANDLE) return layout;

  const VkPushConstantRange push{all_stages, 0, sizeof(Push)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &push};
  FENCELINE_TRY(
      create(layout, "create a pipeline layout", context_.vkCreatePipelineLayout, context_.device, &info, nullptr));
  return layout;
}

}  // namespace fenceline::vulkan
