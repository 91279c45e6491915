#include "group.hpp"

#include <algorithm>
#include <cstring>

#include "buffer.hpp"
#include "command_list.hpp"
#include "rewrite/plan.hpp"
#include "texture.hpp"

namespace fenceline::vulkan {
namespace {

Result<> add_image(Descriptors& descriptors, const seam::Binding& binding, const Sampler* sampler) {
  VkDescriptorImageInfo& info = descriptors.images.emplace_back();
  if (sampler != nullptr) {
    const auto made = descriptors.samplers.get(*sampler);
    FENCELINE_TRY(made);
    info.sampler = *made;
  }
  if (binding.texture == nullptr) return {};
  Texture& texture = native(binding.texture);
  const auto view = texture.view({View::Role::shader, binding.mips, binding.seen_as});
  FENCELINE_TRY(view);
  info.imageView = *view;
  info.imageLayout = texture.resting_layout;
  return {};
}

}  // namespace

Result<> Group::fill(const seam::Pipeline& pipeline, std::uint32_t set_index, std::span<const seam::Binding> bindings,
                     seam::CommandList* transient_in) {
  descriptors_.images.clear();
  const SetLayout* layout = static_cast<const Pipeline&>(pipeline).sets[set_index];
  return layout != nullptr ? fill_set(*layout, bindings, transient_in) : fill_units(bindings);
}

Result<> Group::fill_units(std::span<const seam::Binding> bindings) {
  std::size_t next_address = rewrite::first_address_word / 2;
  const seam::Binding* storage = nullptr;
  for (const seam::Binding& binding : bindings) {
    if (rewrite::is_in_table(binding.type)) {
      // A sampler's entry has to name some texture too.
      const auto& shown = binding.texture != nullptr
                              ? binding
                              : *std::ranges::find(bindings, BindingType::sampled_texture, &seam::Binding::type);
      FENCELINE_TRY(add_image(descriptors_, shown, &binding.sampler));
    } else if (binding.type == BindingType::uniform_buffer) {
      units[next_address++] = address_of(binding.buffer);
    } else {
      storage = &binding;
    }
  }
  units[0] = storage != nullptr ? storage->size << 32 : 0;
  if (storage != nullptr) units[next_address] = address_of(storage->buffer);
  if (descriptors_.images.empty()) return {};
  const auto range = descriptors_.table.allocate(static_cast<std::uint32_t>(descriptors_.images.size()));
  FENCELINE_TRY(range);
  table_range_ = *range;
  units[0] |= range->first;
  descriptors_.table.write(range->first, descriptors_.images);
  return {};
}

Result<> Group::fill_set(const SetLayout& layout, std::span<const seam::Binding> bindings,
                         seam::CommandList* transient_in) {
  std::vector<VkDescriptorImageInfo>& images = descriptors_.images;
  std::vector<VkDescriptorBufferInfo>& buffers = descriptors_.buffers;
  std::vector<VkWriteDescriptorSet>& writes = descriptors_.writes;
  dynamic_count = 0;
  buffers.clear();
  writes.clear();
  images.reserve(bindings.size());  // since the writes point into them
  buffers.reserve(bindings.size());
  for (const auto& [number, type, count, _] : layout.bindings) {
    writes.push_back({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, VK_NULL_HANDLE, number, 0, count, type,
                      images.data() + images.size(), buffers.data() + buffers.size()});
    const bool with_sampler = type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    for (const seam::Binding& binding : bindings.first(count)) {
      if (binding.buffer.buffer != nullptr) {
        // Transient data can slide both ways. The rest has a dynamic offset of 0, which some drivers bind faster.
        std::uint32_t offset = 0;
        if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC) {
          if (native(binding.buffer).memory == seam::Memory::dynamic) offset = binding.buffer.offset % (1U << 31);
          dynamic_offsets[dynamic_count++] = offset;
        }
        buffers.push_back({native(binding.buffer).handle, binding.buffer.offset - offset, binding.size});
      } else {
        FENCELINE_TRY(add_image(descriptors_, binding, with_sampler ? &binding.sampler : nullptr));
      }
    }
    bindings = bindings.subspan(count);
  }

  FENCELINE_TRY(allocate(layout, transient_in));
  for (VkWriteDescriptorSet& write : writes) write.dstSet = set;
  const Context& context = descriptors_.context;
  context.vkUpdateDescriptorSets(context.device, static_cast<std::uint32_t>(writes.size()), writes.data(), 0, nullptr);
  seam::publish_mapped_writes();
  return {};
}

Result<> Group::allocate(const SetLayout& layout, seam::CommandList* transient_in) {
  if (transient_in != nullptr) {
    const auto allocated = native(transient_in).descriptor_chain.allocate(layout);
    FENCELINE_TRY(allocated);
    set = *allocated;
    return {};
  }
  const auto allocated = descriptors_.lasting_sets.allocate(layout);
  FENCELINE_TRY(allocated);
  lasting_set_ = *allocated;
  set = allocated->handle;
  return {};
}

void Group::clear() {
  if (table_range_) descriptors_.table.free(*table_range_);
  if (lasting_set_.pool != nullptr) LastingSets::free(std::exchange(lasting_set_, {}));
  table_range_.reset();
  set = VK_NULL_HANDLE;
}

}  // namespace fenceline::vulkan
