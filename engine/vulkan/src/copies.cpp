#include <algorithm>

#include "buffer.hpp"
#include "command_list.hpp"

namespace fenceline::vulkan {
namespace {

VkImageLayout source_layout(const Texture& texture) { return texture.layout(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL); }
VkImageLayout target_layout(const Texture& texture) { return texture.layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL); }

VkOffset3D to_offset(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  return {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), static_cast<std::int32_t>(z)};
}
VkOffset3D offset_of(const TextureRegion& region) {
  return to_offset(region.offset.x, region.offset.y, region.offset.z);
}
VkExtent3D extent_of(const TextureRegion& region) { return {region.size.width, region.size.height, region.size.depth}; }

VkBufferImageCopy region_of(const seam::TexelCopy& copy) {
  return {.bufferOffset = copy.buffer.offset,
          .imageSubresource = {native(copy.texture).aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT, copy.region.mip,
                               copy.region.layer, 1},
          .imageOffset = offset_of(copy.region),
          .imageExtent = extent_of(copy.region)};
}

VkImageBlit blit_to(const Texture& texture, std::uint32_t mip) {
  const auto layers = [&](std::uint32_t level) {
    return VkImageSubresourceLayers{texture.aspects, level, 0, texture.shape.layers};
  };
  const auto corner = [&](std::uint32_t level) {
    const Extent size = mip_size(texture.shape.size, level);
    return to_offset(size.width, size.height, size.depth);
  };
  return {layers(mip - 1), {{}, corner(mip - 1)}, layers(mip), {{}, corner(mip)}};
}

bool reaches_host(const seam::CopyBatch& batch) {
  const auto is_for_host = [](seam::BufferAt at) { return native(at).memory == seam::Memory::readback; };
  return std::ranges::any_of(batch.buffers, is_for_host, &seam::BufferCopy::target) ||
         std::ranges::any_of(batch.from_textures, is_for_host, &seam::TexelCopy::buffer);
}

}  // namespace

void CommandList::copy(const seam::CopyBatch& batch) {
  const auto for_each = [](std::span<seam::Texture* const> textures, auto visit) {
    for (seam::Texture* texture : textures) visit(native(texture));
  };
  Barriers& barriers = ordering_.prepare_untracked();
  const auto change = [&](const Texture& texture, VkImageLayout from, VkImageLayout to) {
    barriers.change(texture, texture.whole(), from, to);
  };
  for_each(batch.created,
           [&](const Texture& texture) { change(texture, VK_IMAGE_LAYOUT_UNDEFINED, target_layout(texture)); });
  for_each(batch.written,
           [&](const Texture& texture) { change(texture, texture.resting_layout, target_layout(texture)); });
  for_each(batch.read,
           [&](const Texture& texture) { change(texture, texture.resting_layout, source_layout(texture)); });
  // Small copies may go through a dispatch.
  ordering_.before_untracked(VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT |
                             (scatter_ ? VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT : 0));

  copy_buffers(batch.buffers);
  for (const seam::BufferFill& fill : batch.fills) {
    context_.vkCmdFillBuffer(handle, native(fill.target).handle, fill.target.offset, fill.size,
                             fill.value * 0x01010101U);
  }
  for_each(batch.zeroed, [&](const Texture& texture) { zero(texture); });
  for (const seam::TexelCopy& copy : batch.to_textures) {
    const Texture& texture = native(copy.texture);
    const VkBufferImageCopy region = region_of(copy);
    context_.vkCmdCopyBufferToImage(handle, native(copy.buffer).handle, texture.image, target_layout(texture), 1,
                                    &region);
  }
  for (const seam::TexelCopy& copy : batch.from_textures) {
    const Texture& texture = native(copy.texture);
    const VkBufferImageCopy region = region_of(copy);
    context_.vkCmdCopyImageToBuffer(handle, texture.image, source_layout(texture), native(copy.buffer).handle, 1,
                                    &region);
  }
  for (const seam::TextureCopy& copy : batch.textures) {
    const Texture& source = native(copy.source);
    const Texture& target = native(copy.target);
    const VkImageCopy region{{source.aspects, copy.from.mip, copy.from.layer, 1},
                             offset_of(copy.from),
                             {target.aspects, copy.to.mip, copy.to.layer, 1},
                             offset_of(copy.to),
                             extent_of(copy.from)};
    context_.vkCmdCopyImage(handle, source.image, source_layout(source), target.image, target_layout(target), 1,
                            &region);
  }
  generate_mips(batch.generate_mips, barriers);

  for (const auto textures : {batch.created, batch.written}) {
    for_each(textures,
             [&](const Texture& texture) { change(texture, target_layout(texture), texture.resting_layout); });
  }
  for_each(batch.read,
           [&](const Texture& texture) { change(texture, source_layout(texture), texture.resting_layout); });
  if (reaches_host(batch)) {
    barriers.show_to_host(handle);
  } else {
    barriers.apply_changes(handle);
  }
}

void CommandList::zero(const Texture& texture) {
  const VkImageSubresourceRange whole = texture.whole();
  const VkClearValue zeros{};
  if (format_info(texture.shape.format).depth) {
    context_.vkCmdClearDepthStencilImage(handle, texture.image, target_layout(texture), &zeros.depthStencil, 1, &whole);
  } else {
    context_.vkCmdClearColorImage(handle, texture.image, target_layout(texture), &zeros.color, 1, &whole);
  }
}

void CommandList::copy_buffers(std::span<const seam::BufferCopy> copies) {
  constexpr std::ptrdiff_t fewest_to_scatter = 16;
  // Scattering is only ever a saving, so if it cannot have its memory the copies go the usual way.
  const bool scattered = scatter_ && std::ranges::count_if(copies, Scatter::takes) >= fewest_to_scatter &&
                         scatter_->record(handle, copies);

  // One call for each run of copies between the same two buffers.
  const seam::BufferCopy* first = nullptr;
  const auto issue = [&] {
    if (first == nullptr) return;
    context_.vkCmdCopyBuffer(handle, native(first->source).handle, native(first->target).handle,
                             static_cast<std::uint32_t>(regions_.size()), regions_.data());
    regions_.clear();
  };
  for (const seam::BufferCopy& copy : copies) {
    if (scattered && Scatter::takes(copy)) continue;
    if (first == nullptr || copy.source.buffer != first->source.buffer || copy.target.buffer != first->target.buffer) {
      issue();
      first = &copy;
    }
    regions_.push_back({copy.source.offset, copy.target.offset, copy.size});
  }
  issue();
}

// Level by level, so that all the textures share each barrier. They end as they began, in their target layout.
void CommandList::generate_mips(std::span<seam::Texture* const> textures, Barriers& barriers) {
  if (textures.empty()) return;
  const std::uint32_t most_mips =
      std::ranges::max(textures, {}, [](const auto* texture) { return texture->shape.mips; })->shape.mips;
  for (std::uint32_t mip = 1; mip < most_mips; ++mip) {
    const auto for_each_with_this_mip = [&](auto visit) {
      for (seam::Texture* texture : textures) {
        if (mip < texture->shape.mips) visit(native(texture));
      }
    };
    for_each_with_this_mip([&](const Texture& texture) {
      barriers.change(texture, {texture.aspects, mip - 1, 1, 0, texture.shape.layers}, target_layout(texture),
                      source_layout(texture));
    });
    barriers.wait(handle);
    for_each_with_this_mip([&](const Texture& texture) {
      const VkImageBlit blit = blit_to(texture, mip);
      context_.vkCmdBlitImage(handle, texture.image, source_layout(texture), texture.image, target_layout(texture), 1,
                              &blit, VK_FILTER_LINEAR);
    });
  }
  for (seam::Texture* each : textures) {
    const Texture& texture = native(each);
    barriers.change(texture, {texture.aspects, 0, texture.shape.mips - 1, 0, texture.shape.layers},
                    source_layout(texture), target_layout(texture));
  }
  barriers.apply_changes(handle);
}

}  // namespace fenceline::vulkan
