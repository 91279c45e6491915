#pragma once

#include <map>

#include "context.hpp"

namespace fenceline::vulkan {

constexpr VkDescriptorType descriptor_type(const seam::Declaration& declaration) {
  switch (declaration.type) {
    case BindingType::uniform_buffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case BindingType::storage_buffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case BindingType::storage_texture: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case BindingType::sampled_texture:
      return declaration.with_sampler ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case BindingType::sampler:
    case BindingType::none: break;
  }
  return VK_DESCRIPTOR_TYPE_SAMPLER;
}

// By VkDescriptorType.
using DescriptorCounts = std::array<std::uint32_t, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC + 1>;

// How many sets the next of a row of descriptor pools holds.
[[nodiscard]] std::uint32_t sets_in_pool(const Context& context, std::size_t pools_before);
Result<> create_pool(VkDescriptorPool& pool, const Context& context, std::uint32_t sets,
                     const DescriptorCounts& counts);

struct SetLayout {
  struct Binding {
    std::uint32_t number;
    VkDescriptorType type;
    std::uint32_t count;
    VkShaderStageFlags stages;  // no more than use it, since a driver may do work for each
    friend auto operator<=>(const Binding&, const Binding&) = default;
  };

  VkDescriptorSetLayout handle{};
  std::span<const Binding> bindings{};
  DescriptorCounts counts{};
};

inline constexpr VkShaderStageFlags drawing_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

// One native layout for each description, for the life of the device, so that equal layouts are the same object.
class Layouts {
 public:
  using Sets = std::array<VkDescriptorSetLayout, max_groups>;

  explicit Layouts(const Context& context) : context_(context) {}
  Layouts(const Layouts&) = delete;
  ~Layouts();

  Result<const SetLayout*> set_layout(const seam::SetLayout& declarations);
  Result<VkPipelineLayout> pipeline_layout(const Sets& sets, VkShaderStageFlags pushed_to, std::uint32_t pushed_bytes);

 private:
  const Context& context_;
  std::mutex mutex_;
  std::map<std::vector<SetLayout::Binding>, SetLayout> set_layouts_;
  std::map<std::tuple<Sets, VkShaderStageFlags, std::uint32_t>, VkPipelineLayout> pipeline_layouts_;
};

}  // namespace fenceline::vulkan
