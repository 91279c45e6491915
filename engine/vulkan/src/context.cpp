#include "context.hpp"

#include <algorithm>

#include "adapter.hpp"

namespace fenceline::vulkan {
namespace {

constexpr std::uint32_t nvidia = 0x10de;

// Creates the device, and adds its extensions to those of the instance.
Result<> create_device(Context& context, const Adapter& adapter, Extensions& enabled) {
  context.physical_device = adapter.handle;
  const auto offered = enumerate<VkExtensionProperties>(
      "list a device's extensions", context.vkEnumerateDeviceExtensionProperties, adapter.handle, nullptr);
  FENCELINE_TRY(offered);
  std::vector<std::string_view> wanted{VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME};
  if (contains(enabled, VK_KHR_SURFACE_EXTENSION_NAME))
    wanted.insert(wanted.end(), {VK_KHR_SWAPCHAIN_EXTENSION_NAME, VK_KHR_SWAPCHAIN_MUTABLE_FORMAT_EXTENSION_NAME});
  if (contains(enabled, VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME)) {
    wanted.emplace_back(VK_EXT_SWAPCHAIN_MAINTENANCE_1_EXTENSION_NAME);
  }
  const Extensions extensions = offered_of(*offered, wanted);
  enabled.insert(enabled.end(), extensions.begin(), extensions.end());

  RequiredFeatures required(adapter.handle, context.vkGetPhysicalDeviceFeatures2);
  VkPhysicalDeviceSwapchainMaintenance1FeaturesEXT present_fences{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SWAPCHAIN_MAINTENANCE_1_FEATURES_EXT, nullptr, VK_TRUE};
  context.can.present_fences = contains(extensions, VK_EXT_SWAPCHAIN_MAINTENANCE_1_EXTENSION_NAME);
  if (context.can.present_fences) required.vulkan13.pNext = &present_fences;
  // On a portability driver, whatever it has of these is off until it is asked for.
  VkPhysicalDevicePortabilitySubsetFeaturesKHR portability{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR};
  if (contains(extensions, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME)) {
    VkPhysicalDeviceFeatures2 query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &portability};
    context.vkGetPhysicalDeviceFeatures2(adapter.handle, &query);
    portability.pNext = std::exchange(required.vulkan13.pNext, &portability);
  }

  context.can.transfer_queue = adapter.transfer_family.has_value();
  const std::uint32_t queue_count = context.can.transfer_queue ? 2 : 1;
  const float priority = 1;
  std::array<VkDeviceQueueCreateInfo, seam::queue_count> queues{};
  for (std::uint32_t queue = 0; queue < queue_count; ++queue) {
    context.queues[queue].family = queue == seam::graphics_queue ? adapter.graphics_family : *adapter.transfer_family;
    queues[queue] = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                     .queueFamilyIndex = context.queues[queue].family,
                     .queueCount = 1,
                     .pQueuePriorities = &priority};
  }
  const std::vector<const char*> names = c_strings(extensions);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &required.features,
                                .queueCreateInfoCount = queue_count,
                                .pQueueCreateInfos = queues.data(),
                                .enabledExtensionCount = static_cast<std::uint32_t>(names.size()),
                                .ppEnabledExtensionNames = names.data()};
  FENCELINE_TRY(create(context.device, "open the device", context.vkCreateDevice, adapter.handle, &info, nullptr));
  context.load(context.device);
  for (NativeQueue& queue : std::span(context.queues).first(queue_count)) {
    context.vkGetDeviceQueue(context.device, queue.family, 0, &queue.handle);
    context.families.push_back(queue.family);
  }
  return {};
}

void adopt(Context& context, const NativeDevice& native) {
  context.adopted = true;
  context.instance = native.instance;
  context.physical_device = native.physical_device;
  context.device = native.device;
  context.queues[seam::graphics_queue].handle = native.queue;
  context.queues[seam::graphics_queue].family = native.queue_family;
  context.load(native.instance);
  context.load(native.device);
}

std::uint32_t table_capacity(const Context& context, const RequiredFeatures& required,
                             const VkPhysicalDeviceVulkan12Properties& limits) {
  const VkPhysicalDeviceVulkan12Features& has = required.vulkan12;
  if (!(has.runtimeDescriptorArray && has.descriptorBindingPartiallyBound &&
        has.descriptorBindingSampledImageUpdateAfterBind && has.descriptorBindingUpdateUnusedWhilePending &&
        context.features.shaderSampledImageArrayDynamicIndexing)) {
    return 0;
  }
  const std::uint32_t allowed =
      std::min({limits.maxPerStageDescriptorUpdateAfterBindSamplers,
                limits.maxPerStageDescriptorUpdateAfterBindSampledImages, limits.maxPerStageUpdateAfterBindResources,
                limits.maxDescriptorSetUpdateAfterBindSamplers, limits.maxDescriptorSetUpdateAfterBindSampledImages});
  // A software driver's descriptors are large. Sets count against the same limits, so the table leaves them room.
  const std::uint32_t wanted = info_of(context.properties).software ? 1U << 16 : 1U << 18;
  return allowed / 2 >= 1U << 16 ? std::min(wanted, allowed / 2) : 0;
}

void find_capabilities(Context& context, const Extensions& enabled) {
  VkPhysicalDeviceVulkan13Properties vulkan13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties vulkan12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, &vulkan13};
  VkPhysicalDeviceVulkan11Properties vulkan11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &vulkan12};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &vulkan11};
  context.vkGetPhysicalDeviceProperties2(context.physical_device, &properties);
  const RequiredFeatures required(context.physical_device, context.vkGetPhysicalDeviceFeatures2);
  context.properties = properties.properties;
  context.features = required.features.features;
  context.shaders = {features_of(required), vulkan11.subgroupSupportedOperations, vulkan11.subgroupSupportedStages,
                     context.adopted};
  context.largest_allocation = std::min(vulkan11.maxMemoryAllocationSize, vulkan13.maxBufferSize);

  const DeviceDesc& desc = context.desc;
  Capabilities& can = context.can;
  can.debug_names = desc.validate && contains(enabled, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  can.swapchains = contains(enabled, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  can.plain_backbuffers = contains(enabled, VK_KHR_SWAPCHAIN_MUTABLE_FORMAT_EXTENSION_NAME);
  can.memory_budget = contains(enabled, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  can.timestamps = queue_families(context, context.physical_device)[context.queues[0].family].timestampValidBits > 0;
  can.merged_draws = desc.fast_paths;
  can.general_layouts = desc.fast_paths && context.properties.vendorID == nvidia;
  can.linear_rasteriser = vulkan12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  can.table_capacity = desc.fast_paths ? table_capacity(context, required, vulkan12) : 0;
}

// Whether the CPU can write to all of the GPU's main memory: a resizable BAR, or unified memory.
bool is_device_memory_mappable(const VkPhysicalDeviceMemoryProperties& memory) {
  constexpr VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkDeviceSize largest = 0;
  VkDeviceSize largest_mappable = 0;
  for (const VkMemoryType& type : std::span(memory.memoryTypes, memory.memoryTypeCount)) {
    if ((type.propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) == 0) continue;
    const VkDeviceSize size = memory.memoryHeaps[type.heapIndex].size;
    largest = std::max(largest, size);
    if ((type.propertyFlags & mappable) == mappable) largest_mappable = std::max(largest_mappable, size);
  }
  return largest_mappable == largest;
}

Result<> create_allocator(Context& context) {
  const VmaVulkanFunctions functions{.vkGetInstanceProcAddr = context.loader,
                                     .vkGetDeviceProcAddr = context.vkGetDeviceProcAddr};
  VmaAllocatorCreateInfo info{
      .flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT | VMA_ALLOCATOR_CREATE_KHR_MAINTENANCE4_BIT,
      .physicalDevice = context.physical_device,
      .device = context.device,
      .preferredLargeHeapBlockSize = largest_block,
      .pVulkanFunctions = &functions,
      .instance = context.instance,
      .vulkanApiVersion = VK_API_VERSION_1_3};
  if (context.can.memory_budget) info.flags |= VMA_ALLOCATOR_CREATE_EXT_MEMORY_BUDGET_BIT;
  FENCELINE_TRY(create(context.allocator, "start its allocator", vmaCreateAllocator, &info));

  const VkPhysicalDeviceMemoryProperties* memory = nullptr;
  vmaGetMemoryProperties(context.allocator, &memory);
  context.can.direct_writes = context.desc.direct_writes && is_device_memory_mappable(*memory);
  return {};
}

}  // namespace

Context::Context(DeviceDesc device_desc, PFN_vkGetInstanceProcAddr get_proc_address)
    : Functions{get_proc_address}, desc(std::move(device_desc)) {}

Context::~Context() {
  if (allocator != nullptr) vmaDestroyAllocator(allocator);
  for (const NativeQueue& queue : queues) {
    if (queue.timeline != VK_NULL_HANDLE) vkDestroySemaphore(device, queue.timeline, nullptr);
  }
  if (adopted) return;
  if (device != VK_NULL_HANDLE) vkDestroyDevice(device, nullptr);
  if (messenger != VK_NULL_HANDLE) vkDestroyDebugUtilsMessengerEXT(instance, messenger, nullptr);
  if (instance != VK_NULL_HANDLE) vkDestroyInstance(instance, nullptr);
}

Result<> Context::create_semaphore(VkSemaphore& semaphore, VkSemaphoreType type) const {
  const VkSemaphoreTypeCreateInfo kind{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, .semaphoreType = type};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &kind};
  return create(semaphore, "create a semaphore", vkCreateSemaphore, device, &info, nullptr);
}

Result<std::unique_ptr<Context>> open_context(const DeviceDesc& desc, const Options& options) {
  auto context = std::make_unique<Context>(desc, options.loader);
  context->sets_per_pool = std::max(options.sets_per_descriptor_pool, 1U);
  if (options.adopt.device != VK_NULL_HANDLE) {
    adopt(*context, options.adopt);
    find_capabilities(*context, options.adopted_extensions);
  } else {
    auto extensions = create_instance(*context);
    FENCELINE_TRY(extensions);
    const auto adapter = choose_adapter(*context);
    FENCELINE_TRY(adapter);
    FENCELINE_TRY(create_device(*context, *adapter, *extensions));
    find_capabilities(*context, *extensions);
  }
  for (NativeQueue& queue : context->queues)
    FENCELINE_TRY(context->create_semaphore(queue.timeline, VK_SEMAPHORE_TYPE_TIMELINE));
  FENCELINE_TRY(create_allocator(*context));
  return context;
}

}  // namespace fenceline::vulkan
