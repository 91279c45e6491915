#pragma once

#include <map>

#include "frames/plan.hpp"
#include "subjects/plain_vulkan.hpp"

namespace fenceline::bench {

// A plan's resources in plain Vulkan, by its indices: one allocation for each, and every set written beforehand.
class RawResources {
 public:
  // What a frame in flight needs to itself is made once for each slot. All else is the same object in every slot.
  struct Slot {
    std::vector<PlainBuffer> buffers;
    std::vector<VkDescriptorSet> sets;
    PlainBuffer ring;  // for the blocks of single draws, which ring_set reaches by a dynamic offset
    VkDescriptorSet ring_set{};
  };
  struct Pipeline {
    VkPipeline handle;
    VkPipelineLayout layout;
  };

  RawResources(const PlainVulkan& vulkan, const Plan& plan);
  RawResources(const RawResources&) = delete;
  ~RawResources();

  // The layout of a texture between frames.
  [[nodiscard]] VkImageLayout resting_layout(Index texture) const;

  std::array<Slot, frames_in_flight> slots;
  std::vector<PlainTexture> textures;
  std::vector<Pipeline> pipelines;
  std::uint32_t ring_stride = 0;

 private:
  void add_buffer(const BufferPlan& buffer);
  void add_texture(const TextureDesc& texture);
  void upload();
  void create_pool();
  void add_group(const GroupPlan& group);
  void create_rings();
  void add_pipeline(const PipelinePlan& pipeline);
  VkDescriptorSetLayout layout_of(const SetLayout& roles);
  VkSampler sampler_for(Role role);

  const PlainVulkan& vk_;
  const Plan& plan_;
  VkDescriptorPool pool_{};
  std::vector<PlainBuffer> owned_buffers_;
  std::map<Role, VkSampler> samplers_;
  std::map<SetLayout, VkDescriptorSetLayout> set_layouts_;
  std::map<std::pair<std::vector<VkDescriptorSetLayout>, std::uint32_t>, VkPipelineLayout> pipeline_layouts_;
};

inline constexpr VkShaderStageFlags drawing_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

}  // namespace fenceline::bench
