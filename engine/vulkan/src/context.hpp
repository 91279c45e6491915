#pragma once

#include <vk_mem_alloc.h>

#include <array>
#include <fenceline/seam/backend.hpp>
#include <fenceline/vulkan.hpp>
#include <mutex>

#include "features.hpp"
#include "functions.hpp"
#include "results.hpp"

namespace fenceline::vulkan {

// Of the memory that VMA takes from the driver. It starts with an eighth of this, so a small scene reserves little.
inline constexpr VkDeviceSize largest_block = 64 << 20;

struct NativeQueue {
  VkQueue handle{};
  std::uint32_t family = 0;
  VkSemaphore timeline{};
  std::mutex mutex;  // submits and presents come from different threads
};

// What the optional extensions and features, and the DeviceDesc, allow.
struct Capabilities {
  bool debug_names = false;
  bool swapchains = false;
  bool plain_backbuffers = false;  // a swapchain's sRGB images can be drawn to as plain ones
  bool present_fences = false;
  bool memory_budget = false;
  bool direct_writes = false;
  bool transfer_queue = false;
  bool timestamps = false;
  bool merged_draws = false;
  bool general_layouts = false;    // every image stays in the general layout, where that costs the GPU nothing
  bool linear_rasteriser = false;  // lavapipe's; see pipeline.cpp
  std::uint32_t table_capacity = 0;
};

// The device, and all that every object of the backend needs to reach it.
struct Context : Functions {
  Context(DeviceDesc device_desc, PFN_vkGetInstanceProcAddr get_proc_address);
  Context(const Context&) = delete;
  ~Context();

  // Labels an object for debuggers and validation messages.
  template <class Object>
  void set_name(VkObjectType type, Object object, std::string_view name) const {
    if (!can.debug_names) return;
    const std::string terminated(name);
    const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             .objectType = type,
                                             .objectHandle = reinterpret_cast<std::uint64_t>(object),
                                             .pObjectName = terminated.c_str()};
    vkSetDebugUtilsObjectNameEXT(device, &info);
  }

  Result<> create_semaphore(VkSemaphore& semaphore, VkSemaphoreType type) const;

  DeviceDesc desc;
  bool adopted = false;
  VkInstance instance{};
  VkDebugUtilsMessengerEXT messenger{};
  VkPhysicalDevice physical_device{};
  VkDevice device{};
  VmaAllocator allocator{};
  seam::ForEachQueue<NativeQueue> queues;
  std::vector<std::uint32_t> families;  // of the queues that it has

  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceFeatures features{};
  ShaderSupport shaders;
  std::uint64_t largest_allocation = 0;
  std::uint32_t sets_per_pool = 0;
  Capabilities can;
};

// Opens the adapter that the description asks for, or adopts the user's device.
Result<std::unique_ptr<Context>> open_context(const DeviceDesc& desc, const Options& options);

}  // namespace fenceline::vulkan
