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

RequiredFeatures::RequiredFeatures(VkPhysicalDevice physical_device, PFN_vkGetPhysicalDeviceFeatures2 get_features) {
  VkPhysicalDeviceVulkan13Features has13{vulkan13.sType};
  VkPhysicalDeviceVulkan12Features has12{vulkan12.sType, &has13};
  VkPhysicalDeviceVulkan11Features has11{vulkan11.sType, &has12};
  VkPhysicalDeviceFeatures2 has{features.sType, &has11};
  get_features(physical_device, &has);
  // Enables what there is of these, and tells whether that is all of them.
  const auto take = [](auto& to, const auto& from, auto... members) {
    return ((to.*members = from.*members) & ...) != 0;
  };

  using Vulkan10 = VkPhysicalDeviceFeatures;
  using Vulkan12 = VkPhysicalDeviceVulkan12Features;
  using Vulkan13 = VkPhysicalDeviceVulkan13Features;
  supported = take(features.features, has.features, &Vulkan10::robustBufferAccess, &Vulkan10::independentBlend,
                   &Vulkan10::multiDrawIndirect, &Vulkan10::drawIndirectFirstInstance) &&
              take(vulkan11, has11, &VkPhysicalDeviceVulkan11Features::shaderDrawParameters) &&
              take(vulkan12, has12, &Vulkan12::timelineSemaphore, &Vulkan12::bufferDeviceAddress) &&
              take(vulkan13, has13, &Vulkan13::dynamicRendering, &Vulkan13::synchronization2, &Vulkan13::maintenance4);

  take(features.features, has.features, &Vulkan10::samplerAnisotropy, &Vulkan10::textureCompressionBC,
       &Vulkan10::fragmentStoresAndAtomics, &Vulkan10::vertexPipelineStoresAndAtomics, &Vulkan10::sampleRateShading,
       &Vulkan10::largePoints, &Vulkan10::shaderClipDistance, &Vulkan10::shaderImageGatherExtended,
       &Vulkan10::fullDrawIndexUint32, &Vulkan10::shaderStorageImageExtendedFormats,
       &Vulkan10::shaderStorageImageWriteWithoutFormat, &Vulkan10::shaderSampledImageArrayDynamicIndexing,
       &Vulkan10::geometryShader, &Vulkan10::shaderFloat64, &Vulkan10::shaderInt64, &Vulkan10::shaderInt16,
       &Vulkan10::shaderCullDistance);
  take(vulkan11, has11, &VkPhysicalDeviceVulkan11Features::storageBuffer16BitAccess);
  take(vulkan12, has12, &Vulkan12::shaderFloat16, &Vulkan12::shaderInt8, &Vulkan12::runtimeDescriptorArray,
       &Vulkan12::descriptorBindingPartiallyBound, &Vulkan12::descriptorBindingSampledImageUpdateAfterBind,
       &Vulkan12::descriptorBindingUpdateUnusedWhilePending);
  take(vulkan13, has13, &Vulkan13::shaderDemoteToHelperInvocation);
}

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
