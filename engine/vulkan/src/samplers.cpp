#include "samplers.hpp"

#include <algorithm>

#include "formats.hpp"

namespace fenceline::vulkan {
namespace {

VkFilter to_vulkan(Filter filter) { return filter == Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST; }

VkSamplerAddressMode to_vulkan(Wrap wrap) {
  if (wrap == Wrap::repeat) return VK_SAMPLER_ADDRESS_MODE_REPEAT;
  return wrap == Wrap::mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
}

}  // namespace

Samplers::~Samplers() {
  for (const auto& [_, sampler] : known_.all()) context_.vkDestroySampler(context_.device, sampler, nullptr);
}

Result<VkSampler> Samplers::add(const Sampler& sampler) const {
  const VkPhysicalDeviceLimits& limits = context_.properties.limits;
  if (known_.all().size() >= limits.maxSamplerAllocationCount)
    return error_of(VK_ERROR_TOO_MANY_OBJECTS, "create a sampler");
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = to_vulkan(sampler.magnify),
      .minFilter = to_vulkan(sampler.minify),
      .mipmapMode = sampler.mip == Filter::linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = to_vulkan(sampler.wrap_u),
      .addressModeV = to_vulkan(sampler.wrap_v),
      .addressModeW = to_vulkan(sampler.wrap_w),
      .anisotropyEnable = sampler.anisotropy > 1 && context_.features.samplerAnisotropy,
      .maxAnisotropy = std::min(static_cast<float>(sampler.anisotropy), limits.maxSamplerAnisotropy),
      .compareEnable = sampler.compare.has_value(),
      .compareOp = vulkan::to_vulkan(sampler.compare.value_or(Compare::never)),
      .maxLod = VK_LOD_CLAMP_NONE};
  VkSampler created{};
  FENCELINE_TRY(create(created, "create a sampler", context_.vkCreateSampler, context_.device, &info, nullptr));
  return created;
}

}  // namespace fenceline::vulkan
