#include "formats.hpp"

#include <bit>

namespace fenceline::vulkan {

VkFormat to_vulkan(Format format) {
  switch (format) {
    case Format::none: break;
    case Format::r8_unorm: return VK_FORMAT_R8_UNORM;
    case Format::rg8_unorm: return VK_FORMAT_R8G8_UNORM;
    case Format::rgba8_unorm: return VK_FORMAT_R8G8B8A8_UNORM;
    case Format::rgba8_snorm: return VK_FORMAT_R8G8B8A8_SNORM;
    case Format::rgba8_uint: return VK_FORMAT_R8G8B8A8_UINT;
    case Format::rgba8_srgb: return VK_FORMAT_R8G8B8A8_SRGB;
    case Format::bgra8_unorm: return VK_FORMAT_B8G8R8A8_UNORM;
    case Format::bgra8_srgb: return VK_FORMAT_B8G8R8A8_SRGB;
    case Format::r16_float: return VK_FORMAT_R16_SFLOAT;
    case Format::rg16_float: return VK_FORMAT_R16G16_SFLOAT;
    case Format::rgba16_float: return VK_FORMAT_R16G16B16A16_SFLOAT;
    case Format::rg16_unorm: return VK_FORMAT_R16G16_UNORM;
    case Format::rgba16_unorm: return VK_FORMAT_R16G16B16A16_UNORM;
    case Format::rg16_snorm: return VK_FORMAT_R16G16_SNORM;
    case Format::rgba16_snorm: return VK_FORMAT_R16G16B16A16_SNORM;
    case Format::rgba16_uint: return VK_FORMAT_R16G16B16A16_UINT;
    case Format::r32_float: return VK_FORMAT_R32_SFLOAT;
    case Format::rg32_float: return VK_FORMAT_R32G32_SFLOAT;
    case Format::rgb32_float: return VK_FORMAT_R32G32B32_SFLOAT;
    case Format::rgba32_float: return VK_FORMAT_R32G32B32A32_SFLOAT;
    case Format::r32_uint: return VK_FORMAT_R32_UINT;
    case Format::rg32_uint: return VK_FORMAT_R32G32_UINT;
    case Format::rgba32_uint: return VK_FORMAT_R32G32B32A32_UINT;
    case Format::rgb10a2_unorm: return VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    case Format::rg11b10_float: return VK_FORMAT_B10G11R11_UFLOAT_PACK32;
    case Format::depth16_unorm: return VK_FORMAT_D16_UNORM;
    case Format::depth32_float: return VK_FORMAT_D32_SFLOAT;
    case Format::depth32_float_stencil8: return VK_FORMAT_D32_SFLOAT_S8_UINT;
    case Format::bc1_unorm: return VK_FORMAT_BC1_RGBA_UNORM_BLOCK;
    case Format::bc1_srgb: return VK_FORMAT_BC1_RGBA_SRGB_BLOCK;
    case Format::bc3_unorm: return VK_FORMAT_BC3_UNORM_BLOCK;
    case Format::bc3_srgb: return VK_FORMAT_BC3_SRGB_BLOCK;
    case Format::bc4_unorm: return VK_FORMAT_BC4_UNORM_BLOCK;
    case Format::bc5_unorm: return VK_FORMAT_BC5_UNORM_BLOCK;
    case Format::bc6h_float: return VK_FORMAT_BC6H_UFLOAT_BLOCK;
    case Format::bc7_unorm: return VK_FORMAT_BC7_UNORM_BLOCK;
    case Format::bc7_srgb: return VK_FORMAT_BC7_SRGB_BLOCK;
  }
  return VK_FORMAT_UNDEFINED;
}

VkImageAspectFlags aspects_of(Format format) {
  const FormatInfo& info = format_info(format);
  if (info.stencil) return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
  return info.depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageUsageFlags image_usage(Format format, Usage usage) {
  VkImageUsageFlags flags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (has(usage, Usage::sampled)) flags |= VK_IMAGE_USAGE_SAMPLED_BIT;
  if (has(usage, Usage::storage)) flags |= VK_IMAGE_USAGE_STORAGE_BIT;
  if (has(usage, Usage::target)) {
    flags |=
        format_info(format).depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  }
  return flags;
}

FormatSupport::FormatSupport(const Context& context) : context_(context), features_(1) {
  for (auto format = Format(1); to_vulkan(format) != VK_FORMAT_UNDEFINED; format = Format(features_.size())) {
    VkFormatProperties properties{};
    context.vkGetPhysicalDeviceFormatProperties(context.physical_device, to_vulkan(format), &properties);
    // Metal has no texture of 12-byte texels, and nor do most GPUs.
    features_.push_back(format == Format::rgb32_float ? 0 : properties.optimalTilingFeatures);
  }
}

bool FormatSupport::supports(Format format, Usage usage, std::uint32_t samples) const {
  VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
  if (has(usage, Usage::sampled)) needed |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
  if (has(usage, Usage::storage)) needed |= VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
  if (has(usage, Usage::target)) {
    needed |= format_info(format).depth ? VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
                                        : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
  }
  if (!has_features(format, needed) || !std::has_single_bit(samples)) return false;
  VkImageFormatProperties properties{};
  return samples == 1 || (context_.vkGetPhysicalDeviceImageFormatProperties(
                              context_.physical_device, to_vulkan(format), VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
                              image_usage(format, usage), 0, &properties) == VK_SUCCESS &&
                          (properties.sampleCounts & samples) != 0);
}

seam::FormatAbilities FormatSupport::abilities(Format format) const {
  const bool filter = has_features(format, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
  const bool blit = has_features(format, VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT);
  return {filter, has_features(format, VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT),
          filter && blit && !format_info(format).depth};
}

bool FormatSupport::has_features(Format format, VkFormatFeatureFlags needed) const {
  const auto index = static_cast<std::size_t>(format);
  return index < features_.size() && (features_[index] & needed) == needed;
}

}  // namespace fenceline::vulkan
