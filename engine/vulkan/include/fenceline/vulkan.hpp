// The Vulkan backend. It needs Vulkan 1.3. Thread safety: as the Device members that these functions stand beside.
#pragma once

#include <vulkan/vulkan.h>

#include <fenceline/render.hpp>
#include <functional>
#include <memory>
#include <vector>

namespace fenceline::seam {
class Backend;
}

namespace fenceline::vulkan {

/// The native objects of a device.
struct NativeDevice {
  VkInstance instance{};
  VkPhysicalDevice physical_device{};
  VkDevice device{};
  VkQueue queue{};  ///< graphics and compute; do not use it while another thread is inside the engine
  std::uint32_t queue_family = 0;
};

/// What only Vulkan lets you choose.
struct Options {
  /// If it has a device, the engine uses that and never destroys it. It must be made for Vulkan 1.3, with
  /// RequiredFeatures.
  NativeDevice adopt{};
  /// The instance and device extensions that an adopted device has enabled. The engine makes use of
  /// VK_KHR_swapchain, VK_KHR_swapchain_mutable_format (or else each frame is copied to its window),
  /// VK_EXT_memory_budget and VK_EXT_debug_utils.
  std::vector<std::string> adopted_extensions{};
  /// How many sets the first descriptor pool of each command list, and of each layout, holds. Later ones hold up to 16
  /// times as many.
  std::uint32_t sets_per_descriptor_pool = 256;
  /// Where every Vulkan function comes from.
  PFN_vkGetInstanceProcAddr loader = vkGetInstanceProcAddr;
};

/// The features that the engine needs, chained: put `&features` in VkDeviceCreateInfo::pNext, after adding your own.
struct RequiredFeatures {
  /// Includes the optional features that the engine uses, where `physical_device` has them.
  explicit RequiredFeatures(VkPhysicalDevice physical_device,
                            PFN_vkGetPhysicalDeviceFeatures2 get_features = vkGetPhysicalDeviceFeatures2);
  RequiredFeatures(const RequiredFeatures&) = delete;

  bool supported = false;  ///< whether the device has all that the engine cannot do without
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &vulkan11};
  VkPhysicalDeviceVulkan11Features vulkan11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &vulkan12};
  VkPhysicalDeviceVulkan12Features vulkan12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &vulkan13};
  VkPhysicalDeviceVulkan13Features vulkan13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
};

/// The adapters that the engine can use, best first.
Result<std::vector<AdapterInfo>> list_adapters(const Options& options = {});

/// Opens a device. It needs no window, and no surface extension.
Result<Device> create_device(const DeviceDesc& desc = {}, const Options& options = {});
/// Opens the backend alone, to wrap it or to drive it at the seam.
Result<std::unique_ptr<seam::Backend>> create_backend(const DeviceDesc& desc = {}, const Options& options = {});

/// Makes the VkSurfaceKHR of a window, which the engine then owns. It is a call to glfwCreateWindowSurface or the like.
using SurfaceMaker = std::function<VkResult(VkInstance, VkSurfaceKHR*)>;
/// Makes a surface for a window.
Result<Surface> create_surface(Device& device, const SurfaceMaker& make, const SurfaceDesc& desc,
                               Where where = Where::current());

/// A buffer's place in a VkBuffer, which other buffers may share. A resize moves it.
struct NativeBuffer {
  VkBuffer buffer{};
  VkDeviceSize offset = 0;
};

/// A texture's image. Leave it in `layout`, where it rests between passes.
struct NativeTexture {
  VkImage image{};
  VkImageView view{};
  VkImageLayout layout{};
};

/// The native objects behind a device.
[[nodiscard]] NativeDevice native(const Device& device);
/// The native object behind a resource. Ask for it after opening the recording that will use it.
Result<NativeBuffer> native(const Device& device, BufferHandle buffer, Where where = Where::current());
Result<NativeTexture> native(const Device& device, TextureHandle texture, Where where = Where::current());
/// The command buffer of a recording, between its passes. Your commands see earlier passes, and later ones see yours.
Result<VkCommandBuffer> native(Commands& commands, Where where = Where::current());

}  // namespace fenceline::vulkan
