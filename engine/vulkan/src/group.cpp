#include "group.hpp"

#include "buffer.hpp"
#include "command_list.hpp"
#include "texture.hpp"

namespace fenceline::vulkan {
namespace {

Result<> describe_image(VkDescriptorImageInfo& info, const seam::Binding& binding, Samplers& samplers) {
  Texture& texture = native(binding.texture);
  const bool sampled = binding.type == BindingType::sampled_texture;
  const auto view = texture.view({sampled ? View::Role::sampled : View::Role::storage, binding.mips});
  FENCELINE_TRY(view);
  const auto sampler = sampled ? samplers.get(binding.sampler) : VkSampler{};
  FENCELINE_TRY(sampler);
  info = {*sampler, *view, texture.resting_layout};
  return {};
}

}  // namespace

Result<> Group::fill(std::span<const seam::Binding> bindings, seam::CommandList* transient_in) {
  const auto count = static_cast<std::uint32_t>(bindings.size());
  BindingTypes types{};
  std::array<VkDescriptorImageInfo, max_bindings> images;
  std::array<VkDescriptorBufferInfo, max_bindings> buffers;
  for (std::uint32_t index = 0; index < count; ++index) {
    const seam::Binding& binding = bindings[index];
    types[index] = binding.type;
    switch (binding.type) {
      case BindingType::uniform_buffer:
      case BindingType::storage_buffer:
        buffers[index] = {native(binding.buffer).handle, binding.buffer.offset, binding.size};
        break;
      case BindingType::sampled_texture:
      case BindingType::storage_texture:
        FENCELINE_TRY(describe_image(images[index], binding, descriptors_.samplers));
        break;
      case BindingType::none: break;
    }
  }
  FENCELINE_TRY(allocate(types, count, transient_in));
  if (table_entry) {
    descriptors_.table.write(*table_entry, std::span(images).first(count));
    return {};
  }

  std::array<VkWriteDescriptorSet, max_bindings> writes;
  for (std::uint32_t index = 0; index < count; ++index) {
    writes[index] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                     .dstSet = set,
                     .dstBinding = index,
                     .descriptorCount = 1,
                     .descriptorType = to_vulkan(types[index]),
                     .pImageInfo = &images[index],
                     .pBufferInfo = &buffers[index]};
  }
  descriptors_.context.vkUpdateDescriptorSets(descriptors_.context.device, count, writes.data(), 0, nullptr);
  seam::publish_mapped_writes();
  return {};
}

Result<> Group::allocate(const BindingTypes& types, std::uint32_t count, seam::CommandList* transient_in) {
  if (descriptors_.table.holds(types)) {
    const auto range = descriptors_.table.allocate(count, transient_in != nullptr);
    FENCELINE_TRY(range);
    table_range_ = *range;
    table_entry = range->first;
    return {};
  }

  const auto layout = descriptors_.layouts.set_layout(types);
  FENCELINE_TRY(layout);
  if (transient_in != nullptr) {
    const auto allocated = native(transient_in).descriptor_chain.allocate(**layout);
    FENCELINE_TRY(allocated);
    set = *allocated;
    return {};
  }
  const auto allocated = descriptors_.lasting_sets.allocate(**layout);
  FENCELINE_TRY(allocated);
  lasting_set_ = *allocated;
  set = allocated->handle;
  return {};
}

void Group::clear() {
  if (table_entry) TextureTable::free(table_range_);
  if (lasting_set_.pool != nullptr) LastingSets::free(std::exchange(lasting_set_, {}));
  table_entry.reset();
  set = VK_NULL_HANDLE;
}

}  // namespace fenceline::vulkan
