// The set-up and the resources that the two subjects in plain Vulkan share.
#pragma once

#include <vk_mem_alloc.h>

#include <span>

#include "subject.hpp"

namespace fenceline::bench {

void must(VkResult result);

struct PlainBuffer {
  VkBuffer handle{};
  VmaAllocation allocation{};
  std::byte* mapped = nullptr;
};

struct PlainTexture {
  VkImage image{};
  VmaAllocation allocation{};
  VkImageView view{};
  VkDescriptorSet set{};
};

// clang-format off
#define FENCELINE_FRAME_FUNCTIONS(X) \
  X(vkWaitForFences) X(vkResetFences) X(vkResetCommandPool) X(vkBeginCommandBuffer) X(vkEndCommandBuffer) \
  X(vkQueueSubmit) X(vkCmdPipelineBarrier2) X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage) X(vkCmdBeginRendering) \
  X(vkCmdEndRendering) X(vkCmdBindPipeline) X(vkCmdBindDescriptorSets) X(vkCmdPushConstants) \
  X(vkCmdBindVertexBuffers) X(vkCmdDraw) X(vkCreateImageView) X(vkDestroyImageView) X(vkAllocateDescriptorSets) \
  X(vkUpdateDescriptorSets) X(vkResetDescriptorPool)
// clang-format on

// A device of its own, with no feature that the workloads do not need. Members hide the loader's functions of the same
// name, so that every call in a frame goes straight to the driver.
class PlainVulkan {
 public:
  explicit PlainVulkan(const std::string& device_name);
  PlainVulkan(const PlainVulkan&) = delete;
  ~PlainVulkan();

  PlainBuffer create_buffer(VkDeviceSize size, VkBufferUsageFlags usage,
                            VmaAllocationCreateFlags host_access = 0) const;
  PlainTexture create_texture(std::uint32_t width, std::uint32_t height, VkFormat format = VK_FORMAT_R8G8B8A8_UNORM,
                              VkImageUsageFlags usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT) const;
  VkDescriptorPool create_descriptor_pool(std::uint32_t sets) const;
  VkDescriptorSet create_set(VkDescriptorPool pool, VkImageView view) const;
  void destroy(const PlainBuffer& buffer) const { vmaDestroyBuffer(allocator, buffer.handle, buffer.allocation); }
  void destroy(const PlainTexture& texture) const;

#define FENCELINE_DECLARE(name) PFN_##name name = nullptr;
  FENCELINE_FRAME_FUNCTIONS(FENCELINE_DECLARE)
#undef FENCELINE_DECLARE

  VkDevice device{};
  VkQueue queue{};
  std::uint32_t family = 0;
  VmaAllocator allocator{};
  VkPipelineLayout pipeline_layout{};
  VkPipeline pipeline{};

 private:
  void open_device(const std::string& device_name);
  void create_pipeline();

  VkInstance instance_{};
  VkSampler sampler_{};
  VkDescriptorSetLayout set_layout_{};
};

}  // namespace fenceline::bench
