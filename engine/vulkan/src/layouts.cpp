#include "layouts.hpp"

#include <algorithm>

namespace fenceline::vulkan {

namespace {

VkShaderStageFlags shader_stages(seam::Phases phases) {
  const auto when = [&](seam::Phases shader, VkShaderStageFlags stage) {
    return (phases & (shader | seam::phase::sampling(shader))) != 0 ? stage : 0;
  };
  return when(seam::phase::vertex, VK_SHADER_STAGE_VERTEX_BIT) |
         when(seam::phase::fragment, VK_SHADER_STAGE_FRAGMENT_BIT) |
         when(seam::phase::compute, VK_SHADER_STAGE_COMPUTE_BIT);
}

}  // namespace

std::uint32_t sets_in_pool(const Context& context, std::size_t pools_before) {
  return context.sets_per_pool << std::min<std::size_t>(pools_before, 4);
}

Result<> create_pool(VkDescriptorPool& pool, const Context& context, std::uint32_t sets,
                     const DescriptorCounts& counts) {
  std::vector<VkDescriptorPoolSize> sizes;
  for (std::size_t type = 0; type < counts.size(); ++type) {
    if (counts[type] > 0) sizes.push_back({static_cast<VkDescriptorType>(type), counts[type]});
  }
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

Result<const SetLayout*> Layouts::set_layout(const seam::SetLayout& declarations) {
  std::vector<SetLayout::Binding> wanted;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  DescriptorCounts counts{};
  // Four sets of two are the eight that every device allows. See seam::Slides.
  constexpr VkDescriptorType dynamic = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  const bool slides = std::ranges::none_of(declarations, [](const seam::Declaration& declaration) {
    return declaration.type == BindingType::uniform_buffer && declaration.count > 1;
  });
  for (const seam::Declaration& declaration : declarations) {
    VkDescriptorType type = descriptor_type(declaration);
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && slides && counts[dynamic] < seam::Slides().size()) type = dynamic;
    const VkShaderStageFlags stages = shader_stages(declaration.phases);
    wanted.push_back({declaration.binding, type, declaration.count, stages});
    bindings.push_back({declaration.binding, type, declaration.count, stages});
    counts[type] += declaration.count;
  }
  const std::lock_guard lock(mutex_);
  auto& [key, layout] = *set_layouts_.try_emplace(std::move(wanted)).first;
  if (layout.handle != VK_NULL_HANDLE) return &layout;

  layout = {.bindings = key, .counts = counts};
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                             .pBindings = bindings.data()};
  FENCELINE_TRY(create(layout.handle, "create a set layout", context_.vkCreateDescriptorSetLayout, context_.device,
                       &info, nullptr));
  return &layout;
}

Result<VkPipelineLayout> Layouts::pipeline_layout(const Sets& sets, VkShaderStageFlags pushed_to,
                                                  std::uint32_t pushed_bytes) {
  const std::lock_guard lock(mutex_);
  VkPipelineLayout& layout = pipeline_layouts_[{sets, pushed_to, pushed_bytes}];
  if (layout != VK_NULL_HANDLE) return layout;

  const VkPushConstantRange push{pushed_to, 0, pushed_bytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                        .pSetLayouts = sets.data(),
                                        .pushConstantRangeCount = pushed_bytes > 0 ? 1U : 0U,
                                        .pPushConstantRanges = &push};
  FENCELINE_TRY(
      create(layout, "create a pipeline layout", context_.vkCreatePipelineLayout, context_.device, &info, nullptr));
  return layout;
}

}  // namespace fenceline::vulkan
