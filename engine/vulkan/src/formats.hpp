#pragma once

#include "context.hpp"

namespace fenceline::vulkan {

[[nodiscard]] VkFormat to_vulkan(Format format);
[[nodiscard]] VkImageAspectFlags aspects_of(Format format);
[[nodiscard]] VkImageUsageFlags image_usage(Format format, Usage usage);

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
