#pragma once

#include "texture.hpp"

namespace fenceline::vulkan {

inline constexpr VkPipelineStageFlags2 all_commands = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;

// One side of a barrier.
struct Scope {
  VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_NONE;
  VkAccessFlags2 accesses = VK_ACCESS_2_NONE;
};
inline constexpr Scope all_writes{all_commands, VK_ACCESS_2_MEMORY_WRITE_BIT};
inline constexpr Scope all_accesses{all_commands, VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT};

// Gathers layout changes, and records them as one barrier.
class Barriers {
 public:
  explicit Barriers(const Context& context) : context_(context) {}

  void change(const Texture& texture, const VkImageSubresourceRange& range, VkImageLayout from, VkImageLayout to,
              Scope earlier = all_writes, Scope later = all_accesses) {
    if (from == to) return;
    images_.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2, nullptr, earlier.stages, earlier.accesses,
                       later.stages, later.accesses, from, to, VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED,
                       texture.image, range});
  }

  // Later commands wait for earlier ones, and see what they wrote.
  void wait(VkCommandBuffer commands, Scope earlier = all_writes, Scope later = all_accesses) {
    const VkMemoryBarrier2 memory{
        VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, earlier.stages, earlier.accesses, later.stages, later.accesses};
    const VkDependencyInfo dependency{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                      .memoryBarrierCount = later.stages != VK_PIPELINE_STAGE_2_NONE ? 1U : 0U,
                                      .pMemoryBarriers = &memory,
                                      .imageMemoryBarrierCount = static_cast<std::uint32_t>(images_.size()),
                                      .pImageMemoryBarriers = images_.data()};
    context_.vkCmdPipelineBarrier2(commands, &dependency);
    images_.clear();
  }
  // The CPU sees what earlier commands wrote.
  void show_to_host(VkCommandBuffer commands) {
    wait(commands, all_writes, {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT});
  }
  // Only the layout changes, if there are any.
  void apply_changes(VkCommandBuffer commands) {
    if (!images_.empty()) wait(commands, {}, {});
  }

 private:
  const Context& context_;
  std::vector<VkImageMemoryBarrier2> images_;
};

}  // namespace fenceline::vulkan
