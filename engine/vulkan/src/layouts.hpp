#pragma once

#include <map>

#include "context.hpp"

namespace fenceline::vulkan {

// The types of a group's bindings, followed by none.
using BindingTypes = std::array<BindingType, max_bindings>;

constexpr VkDescriptorType to_vulkan(BindingType type) {
  switch (type) {
    case BindingType::uniform_buffer: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case BindingType::storage_buffer: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case BindingType::storage_texture: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case BindingType::sampled_texture: return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    case BindingType::none: break;
  }
  return VK_DESCRIPTOR_TYPE_MAX_ENUM;
}

inline constexpr std::size_t binding_type_count = static_cast<std::size_t>(BindingType::storage_texture) + 1;
static_assert(to_vulkan(BindingType{binding_type_count}) == VK_DESCRIPTOR_TYPE_MAX_ENUM, "there are more types");

// How many sets the next of a row of descriptor pools holds.
[[nodiscard]] std::uint32_t sets_in_pool(const Context& context, std::size_t pools_before);
Result<> create_pool(VkDescriptorPool& pool, const Context& context, std::uint32_t sets,
                     std::span<const VkDescriptorPoolSize> sizes);

struct SetLayout {
  VkDescriptorSetLayout handle{};
  BindingTypes types{};
};

// What every pipeline has as push constants; see fenceline.glsl.
struct Push {
  VkDeviceAddress address = 0;
  std::uint32_t merged = 0;
  std::uint32_t unused = 0;
  friend bool operator==(const Push&, const Push&) = default;
};
static_assert(sizeof(Push) == 16 && offsetof(Push, merged) == 8);
inline constexpr VkShaderStageFlags all_stages =
    VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT;

// One native layout for each description, for the life of the device, so that equal layouts are the same object.
class Layouts {
 public:
  using Sets = std::array<VkDescriptorSetLayout, max_groups + 1>;

  explicit Layouts(const Context& context) : context_(context) {}
  Layouts(const Layouts&) = delete;
  ~Layouts();

  Result<SetLayout*> set_layout(const BindingTypes& types);
  Result<VkPipelineLayout> pipeline_layout(const Sets& sets);

 private:
  const Context& context_;
  std::mutex mutex_;
  std::map<BindingTypes, SetLayout> set_layouts_;
  std::map<Sets, VkPipelineLayout> pipeline_layouts_;
};

}  // namespace fenceline::vulkan
