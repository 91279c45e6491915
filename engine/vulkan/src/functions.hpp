// The Vulkan functions that the backend calls. Device functions come straight from the driver, which saves the
// loader's trampoline on every call.
#pragma once

#include <vulkan/vulkan.h>

namespace fenceline::vulkan {

// clang-format off
#define FENCELINE_GLOBAL_FUNCTIONS(X) \
  X(vkCreateInstance) X(vkEnumerateInstanceExtensionProperties) X(vkEnumerateInstanceLayerProperties)

#define FENCELINE_INSTANCE_FUNCTIONS(X) \
  X(vkDestroyInstance) X(vkCreateDebugUtilsMessengerEXT) X(vkDestroyDebugUtilsMessengerEXT) \
  X(vkSetDebugUtilsObjectNameEXT) X(vkCmdBeginDebugUtilsLabelEXT) X(vkCmdEndDebugUtilsLabelEXT) \
  X(vkEnumeratePhysicalDevices) X(vkEnumerateDeviceExtensionProperties) X(vkGetPhysicalDeviceProperties2) \
  X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkGetPhysicalDeviceFormatProperties) \
  X(vkGetPhysicalDeviceImageFormatProperties) X(vkCreateDevice) X(vkGetDeviceProcAddr) X(vkDestroyDevice) \
  X(vkDestroySurfaceKHR) X(vkGetPhysicalDeviceSurfaceSupportKHR) X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) \
  X(vkGetPhysicalDeviceSurfaceFormatsKHR) X(vkGetPhysicalDeviceSurfacePresentModesKHR)

#define FENCELINE_DEVICE_FUNCTIONS(X) \
  X(vkGetDeviceQueue) X(vkQueueSubmit2) X(vkQueueWaitIdle) \
  X(vkCreateSemaphore) X(vkDestroySemaphore) X(vkGetSemaphoreCounterValue) X(vkWaitSemaphores) \
  X(vkCreateFence) X(vkDestroyFence) X(vkResetFences) X(vkWaitForFences) \
  X(vkGetBufferDeviceAddress) X(vkCreateImageView) X(vkDestroyImageView) X(vkCreateSampler) X(vkDestroySampler) \
  X(vkCreateDescriptorSetLayout) X(vkDestroyDescriptorSetLayout) X(vkCreateDescriptorPool) X(vkDestroyDescriptorPool) \
  X(vkResetDescriptorPool) X(vkAllocateDescriptorSets) X(vkUpdateDescriptorSets) \
  X(vkCreateShaderModule) X(vkDestroyShaderModule) X(vkCreatePipelineLayout) X(vkDestroyPipelineLayout) \
  X(vkCreateGraphicsPipelines) X(vkCreateComputePipelines) X(vkDestroyPipeline) \
  X(vkCreatePipelineCache) X(vkDestroyPipelineCache) X(vkGetPipelineCacheData) \
  X(vkCreateQueryPool) X(vkDestroyQueryPool) X(vkCmdResetQueryPool) X(vkCmdWriteTimestamp2) \
  X(vkCmdCopyQueryPoolResults) \
  X(vkCreateCommandPool) X(vkDestroyCommandPool) X(vkResetCommandPool) X(vkAllocateCommandBuffers) \
  X(vkBeginCommandBuffer) X(vkEndCommandBuffer) X(vkCmdPipelineBarrier2) X(vkCmdBeginRendering) X(vkCmdEndRendering) \
  X(vkCmdSetViewport) X(vkCmdSetScissor) X(vkCmdSetStencilReference) X(vkCmdBindPipeline) X(vkCmdBindDescriptorSets) \
  X(vkCmdBindVertexBuffers) X(vkCmdBindIndexBuffer) X(vkCmdPushConstants) X(vkCmdDraw) X(vkCmdDrawIndexed) \
  X(vkCmdDrawIndirect) X(vkCmdDrawIndexedIndirect) X(vkCmdDispatch) X(vkCmdDispatchIndirect) \
  X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage) X(vkCmdCopyImageToBuffer) X(vkCmdCopyImage) X(vkCmdBlitImage) \
  X(vkCmdFillBuffer) X(vkCmdClearColorImage) X(vkCmdClearDepthStencilImage) \
  X(vkCreateSwapchainKHR) X(vkDestroySwapchainKHR) X(vkGetSwapchainImagesKHR) X(vkAcquireNextImageKHR) \
  X(vkQueuePresentKHR)
// clang-format on

struct Functions {
  PFN_vkGetInstanceProcAddr loader = nullptr;

#define FENCELINE_DECLARE(name) PFN_##name name = nullptr;
  FENCELINE_GLOBAL_FUNCTIONS(FENCELINE_DECLARE)
  FENCELINE_INSTANCE_FUNCTIONS(FENCELINE_DECLARE)
  FENCELINE_DEVICE_FUNCTIONS(FENCELINE_DECLARE)
#undef FENCELINE_DECLARE

#define FENCELINE_LOAD(name) name = reinterpret_cast<PFN_##name>(get(parent, #name));
  void load_global() {
    const auto get = loader;
    VkInstance parent = VK_NULL_HANDLE;
    FENCELINE_GLOBAL_FUNCTIONS(FENCELINE_LOAD)
  }
  void load(VkInstance parent) {
    const auto get = loader;
    FENCELINE_INSTANCE_FUNCTIONS(FENCELINE_LOAD)
  }
  void load(VkDevice parent) {
    const auto get = vkGetDeviceProcAddr;
    FENCELINE_DEVICE_FUNCTIONS(FENCELINE_LOAD)
  }
#undef FENCELINE_LOAD
};

}  // namespace fenceline::vulkan
