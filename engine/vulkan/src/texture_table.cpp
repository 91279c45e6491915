#include "texture_table.hpp"

#include <algorithm>

namespace fenceline::vulkan {

namespace {

constexpr std::uint32_t entry_size = seam::RangeAllocator::granule;

}  // namespace

TextureTable::TextureTable(const Context& context)
    : context_(context), ranges_(context.can.table_capacity * entry_size) {}

TextureTable::~TextureTable() {
  context_.vkDestroyDescriptorPool(context_.device, pool_, nullptr);
  context_.vkDestroyDescriptorSetLayout(context_.device, layout, nullptr);
}

Result<> TextureTable::open() {
  const std::uint32_t capacity = context_.can.table_capacity;
  if (capacity == 0) return {};
  constexpr std::string_view action = "create the texture table";

  // Entries change while draws that use others are in flight, and most entries hold nothing.
  const VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                         VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                         VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo binding_flags{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 1, &flags};
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, capacity, drawing_stages};
  const VkDescriptorSetLayoutCreateInfo layout_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &binding_flags,
                                                    VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, 1,
                                                    &binding};
  FENCELINE_TRY(create(layout, action, context_.vkCreateDescriptorSetLayout, context_.device, &layout_info, nullptr));

  const VkDescriptorPoolSize size{binding.descriptorType, capacity};
  const VkDescriptorPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             nullptr,
                                             VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                             1,
                                             1,
                                             &size};
  FENCELINE_TRY(create(pool_, action, context_.vkCreateDescriptorPool, context_.device, &pool_info, nullptr));
  const VkDescriptorSetAllocateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_, 1,
                                             &layout};
  return create(set, action, context_.vkAllocateDescriptorSets, context_.device, &set_info);
}

void TextureTable::write(std::uint32_t first, std::span<const VkDescriptorImageInfo> images) {
  const std::lock_guard lock(batch_mutex_);
  has_batch_.store(true, std::memory_order_relaxed);
  while (!images.empty()) {
    if (image_count_ == images_.size()) write_batch();
    const auto count = static_cast<std::uint32_t>(std::min(images.size(), images_.size() - image_count_));
    writes_[write_count_++] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               nullptr,
                               set,
                               0,
                               first,
                               count,
                               VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                               &images_[image_count_]};
    for (const VkDescriptorImageInfo& image : images.first(count)) images_[image_count_++] = image;
    images = images.subspan(count);
    first += count;
  }
}

void TextureTable::publish() {
  if (!has_batch_.load(std::memory_order_acquire)) return;
  const std::lock_guard lock(batch_mutex_);
  if (write_count_ > 0) write_batch();
  has_batch_.store(false, std::memory_order_release);
}

void TextureTable::write_batch() {
  context_.vkUpdateDescriptorSets(context_.device, write_count_, writes_.data(), 0, nullptr);
  write_count_ = image_count_ = 0;
  seam::publish_mapped_writes();
}

Result<TextureTable::Range> TextureTable::allocate(std::uint32_t count) {
  const seam::RangeAllocator::Range range = ranges_.allocate(count * entry_size, entry_size);
  if (range.bytes == 0) return Error{ErrorCode::out_of_memory, "the texture table is full"};
  return Range{range.offset / entry_size, range.node};
}

}  // namespace fenceline::vulkan
