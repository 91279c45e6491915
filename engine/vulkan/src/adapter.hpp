#pragma once

#include "instance.hpp"

namespace fenceline::vulkan {

struct Adapter {
  VkPhysicalDevice handle{};
  AdapterInfo info;
  std::uint32_t graphics_family = 0;
  std::optional<std::uint32_t> transfer_family;
};

// The best adapter whose name holds DeviceDesc::adapter.
Result<Adapter> choose_adapter(const Context& context);

[[nodiscard]] AdapterInfo info_of(const VkPhysicalDeviceProperties& properties);
[[nodiscard]] std::vector<VkQueueFamilyProperties> queue_families(const Context& context, VkPhysicalDevice adapter);

}  // namespace fenceline::vulkan
