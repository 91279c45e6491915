#pragma once

#include "context.hpp"

namespace fenceline::vulkan {

[[nodiscard]] VkFormat to_vulkan(Format format);
[[nodiscard]] VkImageAspectFlags aspects_of(Format format);
[[nodiscard]] VkImageUsageFlags image_usage(Format format, Usage usage);

// The two formats that an sRGB target is drawn to as. Listing them lets a driver keep the image compressed.
class ViewFormats {
 public:
  explicit ViewFormats(Format format) : formats_{to_vulkan(format), to_vulkan(plain_format(format))} {}
  ViewFormats(const ViewFormats&) = delete;

  [[nodiscard]] const VkImageFormatListCreateInfo* list() const { return &list_; }

 private:
  std::array<VkFormat, 2> formats_;
  VkImageFormatListCreateInfo list_{VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, nullptr, 2, formats_.data()};
};

// Compare lists its tests in Vulkan's order.
[[nodiscard]] inline VkCompareOp to_vulkan(Compare compare) { return static_cast<VkCompareOp>(compare); }
static_assert(static_cast<int>(Compare::less_equal) == VK_COMPARE_OP_LESS_OR_EQUAL &&
              static_cast<int>(Compare::always) == VK_COMPARE_OP_ALWAYS);

// What the device can do with each format, asked once.
class FormatSupport {
 public:
  explicit FormatSupport(const Context& context);

  [[nodiscard]] bool supports(Format format, Usage usage, std::uint32_t samples) const;
  [[nodiscard]] seam::FormatAbilities abilities(Format format) const;

 private:
  [[nodiscard]] bool has_features(Format format, VkFormatFeatureFlags needed) const;

  const Context& context_;
  std::vector<VkFormatFeatureFlags> features_;
};

}  // namespace fenceline::vulkan
