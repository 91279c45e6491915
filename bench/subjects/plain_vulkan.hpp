// The set-up, the resources and the chores that all subjects in plain Vulkan share.
#pragma once

#include <vk_mem_alloc.h>

#include <fenceline/render/pipeline.hpp>
#include <functional>
#include <span>

#include "measure.hpp"

namespace fenceline::bench {

void must(VkResult result);
VkFormat plain_format_of(Format format);
// The two enumerations are in the same order.
inline VkCompareOp plain_compare_of(Compare compare) { return static_cast<VkCompareOp>(compare); }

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
  VkImageAspectFlags aspect{};
};

struct PlainCommands {
  VkCommandPool pool{};
  VkCommandBuffer buffer{};
};

// Makes the writes of some stages visible to their later reads and writes, and changes layouts on the way.
struct PlainBarrier {
  struct Scope {
    VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    VkAccessFlags2 writes = VK_ACCESS_2_MEMORY_WRITE_BIT;
    VkAccessFlags2 reads = VK_ACCESS_2_MEMORY_READ_BIT;
  };

  void change(const PlainTexture& texture, VkImageLayout from, VkImageLayout to);

  Scope scope{};
  std::vector<VkImageMemoryBarrier2> changes{};
};

// clang-format off
#define FENCELINE_FRAME_FUNCTIONS(X) \
  X(vkWaitForFences) X(vkResetFences) X(vkResetCommandPool) X(vkBeginCommandBuffer) X(vkEndCommandBuffer) \
  X(vkQueueSubmit) X(vkCmdPipelineBarrier2) X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage) X(vkCmdBeginRendering) \
  X(vkCmdEndRendering) X(vkCmdBindPipeline) X(vkCmdBindDescriptorSets) X(vkCmdPushConstants) \
  X(vkCmdBindVertexBuffers) X(vkCmdBindIndexBuffer) X(vkCmdSetViewport) X(vkCmdSetScissor) X(vkCmdDraw) \
  X(vkCmdDrawIndexed) X(vkCmdDispatch) X(vkCreateImageView) X(vkDestroyImageView) X(vkAllocateDescriptorSets) \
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
  VkDescriptorPool create_descriptor_pool(std::uint32_t sets, std::span<const VkDescriptorPoolSize> sizes) const;
  VkDescriptorSet allocate_set(VkDescriptorPool pool, VkDescriptorSetLayout layout) const;
  void write(VkDescriptorSet set, std::uint32_t binding, const VkDescriptorImageInfo& image) const;
  void write(VkDescriptorSet set, std::uint32_t binding, VkDescriptorType type,
             const VkDescriptorBufferInfo& buffer) const;
  void destroy(const PlainBuffer& buffer) const { vmaDestroyBuffer(allocator, buffer.handle, buffer.allocation); }
  void destroy(const PlainTexture& texture) const;
  void destroy(const PlainCommands& commands) const { vkDestroyCommandPool(device, commands.pool, nullptr); }

  VkDescriptorSetLayout create_set_layout(std::span<const VkDescriptorSetLayoutBinding> bindings) const;
  VkPipelineLayout create_pipeline_layout(std::span<const VkDescriptorSetLayout> sets,
                                          const VkPushConstantRange& constants) const;
  // It heeds only the state that the workloads set. Without a size, the viewport and the scissor are dynamic.
  VkPipeline create_pipeline(const RenderPipelineDesc& desc, VkPipelineLayout layout, Extent size = {}) const;
  VkPipeline create_pipeline(const Shader& compute, VkPipelineLayout layout) const;

  PlainCommands create_commands() const;
  // It starts signalled.
  VkFence create_fence() const;
  // Returns how long it waited.
  Nanoseconds wait_and_reset(VkFence fence) const;
  void begin(const PlainCommands& commands) const;
  void record(VkCommandBuffer commands, const PlainBarrier& barrier) const;
  void copy(VkCommandBuffer commands, const PlainBuffer& from, VkDeviceSize offset, const PlainTexture& to,
            Extent size) const;
  void submit(std::span<const VkCommandBuffer> commands, VkFence fence) const;
  // These wait for the GPU.
  void run_now(const std::function<void(VkCommandBuffer)>& fill) const;
  void read(const PlainBuffer& buffer, std::span<std::byte> into) const;
  void read(const PlainTexture& texture, VkImageLayout layout, Extent size, std::span<std::byte> into) const;

#define FENCELINE_DECLARE(name) PFN_##name name = nullptr;
  FENCELINE_FRAME_FUNCTIONS(FENCELINE_DECLARE)
#undef FENCELINE_DECLARE

  VkDevice device{};
  VmaAllocator allocator{};

 private:
  void read_back(std::span<std::byte> into, const std::function<void(VkCommandBuffer, VkBuffer)>& copy_out) const;

  VkInstance instance_{};
  VkQueue queue_{};
  std::uint32_t family_ = 0;
};

}  // namespace fenceline::bench
