#pragma once

#include "texture.hpp"

namespace fenceline::vulkan {

// Gathers layout changes, and records them as one barrier. Every pass starts with one that waits for all before it, so
// no state is tracked between passes, and recordings can be made side by side or abandoned.
class Barriers {
 public:
  explicit Barriers(const Context& context) : context_(context) {}

  void change(const Texture& texture, const VkImageSubresourceRange& range, VkImageLayout from, VkImageLayout to) {
    if (from == to) return;
    images_.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, nullptr, all_commands, writes, all_commands, accesses,
                       from, to, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED, texture.image, range});
  }

  // Later commands wait for earlier ones, and see what they wrote.
  void wait_for_all(VkCommandBuffer commands) { record(commands, all_commands, accesses); }
  // The same, where all that is on either side is a dispatch.
  void wait_for_dispatches(VkCommandBuffer commands) {
    constexpr VkPipelineStageFlags2 stages =
        VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT;
    record(commands, stages, accesses, stages);
  }
  // The CPU sees what earlier commands wrote.
  void show_to_host(VkCommandBuffer commands) {
    record(commands, VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT);
  }
  // Only the layout changes, if there are any.
  void apply_changes(VkCommandBuffer commands) {
    if (!images_.empty()) record(commands, VK_PIPELINE_STAGE_2_NONE, VK_ACCESS_2_NONE);
  }

 private:
  static constexpr VkPipelineStageFlags2 all_commands = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
  static constexpr VkAccessFlags2 writes = VK_ACCESS_2_MEMORY_WRITE_BIT;
  static constexpr VkAccessFlags2 accesses = VK_ACCESS_2_MEMORY_READ_BIT | writes;

  void record(VkCommandBuffer commands, VkPipelineStageFlags2 stage, VkAccessFlags2 access,
              VkPipelineStageFlags2 after = all_commands) {
    const VkMemoryBarrier2 memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, after, writes, stage, access};
    const VkDependencyInfo dependency{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                      .memoryBarrierCount = stage != VK_PIPELINE_STAGE_2_NONE ? 1U : 0U,
                                      .pMemoryBarriers = &memory,
                                      .imageMemoryBarrierCount = static_cast<std::uint32_t>(images_.size()),
                                      .pImageMemoryBarriers = images_.data()};
    context_.vkCmdPipelineBarrier2(commands, &dependency);
    images_.clear();
  }

  const Context& context_;
  std::vector<VkImageMemoryBarrier2> images_;
};

}  // namespace fenceline::vulkan
