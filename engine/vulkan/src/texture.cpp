#include "texture.hpp"

#include "allocation.hpp"
#include "formats.hpp"

namespace fenceline::vulkan {
namespace {

VkImageLayout resting_layout_of(const Context& context, Usage usage) {
  if (context.can.general_layouts || has(usage, Usage::storage)) return VK_IMAGE_LAYOUT_GENERAL;
  return has(usage, Usage::sampled) ? VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL : VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
}

View usual_view_of(const TextureShape& shape) {
  if (has(shape.usage, Usage::sampled)) return {View::Role::shader, {0, shape.mips}, shape.type};
  if (has(shape.usage, Usage::target)) return {View::Role::target, {0, 1}};
  return {View::Role::shader, {0, 1}, shape.type == TextureType::cube ? TextureType::array : shape.type};
}

VkImageViewType view_type(TextureType type) {
  switch (type) {
    case TextureType::flat: break;
    case TextureType::array: return VK_IMAGE_VIEW_TYPE_2D_ARRAY;
    case TextureType::cube: return VK_IMAGE_VIEW_TYPE_CUBE;
    case TextureType::volume: return VK_IMAGE_VIEW_TYPE_3D;
    case TextureType::cube_array: return VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
  }
  return VK_IMAGE_VIEW_TYPE_2D;
}

}  // namespace

Texture::Texture(const Context& context, const TextureShape& texture_shape)
    : aspects(aspects_of(texture_shape.format)),
      resting_layout(resting_layout_of(context, texture_shape.usage)),
      context_(context),
      usual_(usual_view_of(texture_shape)) {
  shape = texture_shape;
}

Texture::~Texture() {
  if (table_ != nullptr) table_->publish();  // an entry that has yet to be written may name its views
  for (const auto& [_, view] : other_views_) context_.vkDestroyImageView(context_.device, view, nullptr);
  context_.vkDestroyImageView(context_.device, usual_view, nullptr);
  if (allocation_ != nullptr) vmaDestroyImage(context_.allocator, image, allocation_);
}

Result<std::unique_ptr<Texture>> Texture::create(const Context& context, TextureTable* table,
                                                 const seam::TextureRequest& request) {
  const TextureShape& shape = request.shape;
  if (packed_bytes(shape) > context.largest_allocation)
    return error_of(VK_ERROR_OUT_OF_DEVICE_MEMORY, "create a texture");
  const std::vector<std::uint32_t>& families = context.families;
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = shape.type == TextureType::volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                         .format = to_vulkan(shape.format),
                         .extent = {shape.size.width, shape.size.height, shape.size.depth},
                         .mipLevels = shape.mips,
                         .arrayLayers = shape.layers,
                         .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
                         .usage = image_usage(shape.format, shape.usage)};
  if (shape.type == TextureType::cube || shape.type == TextureType::cube_array)
    info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  const ViewFormats view_formats(shape.format);
  if (format_info(shape.format).srgb && has(shape.usage, Usage::target)) {
    info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    info.pNext = view_formats.list();
  }
  if (request.shared_by_queues) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = families.size();
    info.pQueueFamilyIndices = families.data();
  }

  auto texture = std::make_unique<Texture>(context, shape);
  texture->table_ = table;
  VmaAllocationInfo allocated{};
  const auto find = [&](const auto& wanted, std::uint32_t& type) {
    return vmaFindMemoryTypeIndexForImageInfo(context.allocator, &info, &wanted, &type);
  };
  const auto create = [&](const auto& wanted) {
    return vmaCreateImage(context.allocator, &info, &wanted, &texture->image, &texture->allocation_, &allocated);
  };
  // Most textures fit a block that exists, and need no look at the budget. Targets are better off in memory of their
  // own.
  constexpr VkMemoryPropertyFlags on_device = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const VmaAllocationCreateInfo in_a_block{VMA_ALLOCATION_CREATE_NEVER_ALLOCATE_BIT,
                                           VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE, on_device};
  if (request.category == Category::target || create(in_a_block) != VK_SUCCESS) {
    FENCELINE_TRY(check(allocate_within_budget(context, {0, in_a_block.usage, required_of_device_memory(context)},
                                               packed_bytes(shape), request.headroom, find, create),
                        "create a texture"));
  }
  tag(context, texture->allocation_, request.category);
  texture->allocated_bytes = allocated.size;
  FENCELINE_TRY(texture->create_view(texture->usual_view, texture->usual_));
  return texture;
}

Result<std::unique_ptr<Texture>> Texture::borrow(const Context& context, VkImage image, const TextureShape& shape) {
  auto texture = std::make_unique<Texture>(context, shape);
  texture->image = image;
  FENCELINE_TRY(texture->create_view(texture->usual_view, texture->usual_));
  return texture;
}

Result<> Texture::create_view(VkImageView& view, const View& wanted) const {
  const bool target = wanted.is_target();
  const VkImageViewCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = image,
      .viewType = view_type(wanted.type),
      .format = to_vulkan(wanted.role == View::Role::plain_target ? plain_format(shape.format) : shape.format),
      .subresourceRange = {target ? aspects : aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT, wanted.mips.first,
                           wanted.mips.count, wanted.layer, target ? 1 : shape.layers}};
  return vulkan::create(view, "create a texture view", context_.vkCreateImageView, context_.device, &info, nullptr);
}

Result<VkImageView> Texture::other_view(const View& wanted) {
  const std::lock_guard lock(mutex_);
  const std::tuple key{wanted.role, wanted.type, wanted.mips.first, wanted.mips.count, wanted.layer};
  if (const auto found = other_views_.find(key); found != other_views_.end()) return found->second;
  VkImageView view{};
  FENCELINE_TRY(create_view(view, wanted));
  return other_views_[key] = view;
}

}  // namespace fenceline::vulkan
