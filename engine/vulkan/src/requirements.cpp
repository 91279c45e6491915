#include "requirements.hpp"

#include <fenceline/seam/text.hpp>

namespace fenceline::vulkan {

Result<> check_descriptor_limits(const Context& context, std::span<const seam::SetLayout> sets) {
  DescriptorCounts counts{};
  for (const seam::SetLayout& set : sets) {
    for (const seam::Declaration& declaration : set) counts[descriptor_type(declaration)] += declaration.count;
  }
  const std::uint32_t combined = counts[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER];
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  const std::tuple<std::uint32_t, std::string_view, std::uint32_t> kinds[] = {
      {counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER], "uniform blocks", limits.maxPerStageDescriptorUniformBuffers},
      {counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER], "buffer blocks", limits.maxPerStageDescriptorStorageBuffers},
      {counts[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE], "images", limits.maxPerStageDescriptorStorageImages},
      {counts[VK_DESCRIPTOR_TYPE_SAMPLER] + combined, "samplers", limits.maxPerStageDescriptorSamplers},
      {counts[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] + combined, "textures", limits.maxPerStageDescriptorSampledImages}};
  for (const auto& [count, name, most] : kinds) {
    if (count > most)
      return Error{ErrorCode::misuse,
                   seam::text("its shaders declare ", count, " ", name, ", but this device allows ", most)};
  }
  return {};
}

}  // namespace fenceline::vulkan
