#include "adapter.hpp"

#include <algorithm>

namespace fenceline::vulkan {
namespace {

int rank(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 0;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 1;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 3;
    default: return 2;
  }
}

VkPhysicalDeviceProperties properties_of(const Context& context, VkPhysicalDevice adapter) {
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  context.vkGetPhysicalDeviceProperties2(adapter, &properties);
  return properties.properties;
}

std::optional<Adapter> inspect(const Context& context, VkPhysicalDevice handle) {
  const VkPhysicalDeviceProperties properties = properties_of(context, handle);
  if (properties.apiVersion < VK_API_VERSION_1_3) return std::nullopt;
  if (!RequiredFeatures(handle, context.vkGetPhysicalDeviceFeatures2).supported) return std::nullopt;

  constexpr VkQueueFlags drawing = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  std::optional<std::uint32_t> graphics;
  std::optional<std::uint32_t> transfer;
  const auto families = queue_families(context, handle);
  for (std::uint32_t family = 0; family < families.size(); ++family) {
    const VkQueueFlags flags = families[family].queueFlags;
    const auto [width, height, depth] = families[family].minImageTransferGranularity;
    if (!graphics && (flags & drawing) == drawing) graphics = family;
    if (!transfer && (flags & (drawing | VK_QUEUE_TRANSFER_BIT)) == VK_QUEUE_TRANSFER_BIT &&
        width * height * depth == 1) {
      transfer = family;
    }
  }
  if (!graphics) return std::nullopt;
  return Adapter{handle, info_of(properties), *graphics, transfer};
}

Result<std::vector<Adapter>> usable_adapters(const Context& context) {
  auto handles = enumerate<VkPhysicalDevice>("list its devices", context.vkEnumeratePhysicalDevices, context.instance);
  if (!handles && handles.error().code != ErrorCode::unavailable) return handles.error();
  std::vector<Adapter> adapters;
  if (handles) {
    std::ranges::stable_sort(*handles, {},
                             [&](auto handle) { return rank(properties_of(context, handle).deviceType); });
    for (VkPhysicalDevice handle : *handles) {
      if (auto adapter = inspect(context, handle)) adapters.push_back(std::move(*adapter));
    }
  }
  if (!adapters.empty()) return adapters;
  return Error{ErrorCode::unavailable,
               "no device supports Vulkan 1.3; update your GPU's driver, or install Mesa's lavapipe"};
}

std::vector<AdapterInfo> infos_of(const std::vector<Adapter>& adapters) {
  std::vector<AdapterInfo> infos(adapters.size());
  std::ranges::transform(adapters, infos.begin(), &Adapter::info);
  return infos;
}

}  // namespace

AdapterInfo info_of(const VkPhysicalDeviceProperties& properties) {
  return {properties.deviceName, properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
}

std::vector<VkQueueFamilyProperties> queue_families(const Context& context, VkPhysicalDevice adapter) {
  std::uint32_t count = 0;
  context.vkGetPhysicalDeviceQueueFamilyProperties(adapter, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  context.vkGetPhysicalDeviceQueueFamilyProperties(adapter, &count, families.data());
  return families;
}

Result<Adapter> choose_adapter(const Context& context) {
  const auto adapters = usable_adapters(context);
  FENCELINE_TRY(adapters);
  const auto index = seam::match_adapter(infos_of(*adapters), context.desc.adapter);
  FENCELINE_TRY(index);
  return (*adapters)[*index];
}

Result<std::vector<AdapterInfo>> list_adapters(const Options& options) {
  Context context({}, options.loader);
  FENCELINE_TRY(create_instance(context));
  const auto adapters = usable_adapters(context);
  FENCELINE_TRY(adapters);
  return infos_of(*adapters);
}

}  // namespace fenceline::vulkan
