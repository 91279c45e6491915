#include <algorithm>
#include <cstring>

#include "command_list.hpp"

namespace fenceline::metal {
namespace {

constexpr std::uint64_t byte_texture_side = 512;
constexpr std::uint64_t zeros_bytes = 256 << 10;  // the longest row of any texture

MTL::Origin origin_of(const TextureRegion& region) { return {region.offset.x, region.offset.y, region.offset.z}; }
MTL::Size size_of(const TextureRegion& region) { return {region.size.width, region.size.height, region.size.depth}; }

// How tightly packed texels lie in a buffer.
struct Packing {
  explicit Packing(const seam::TexelCopy& copy) {
    const Format format = copy.texture->shape.format;
    const Extent size = copy.region.size;
    row = packed_bytes(format, {size.width, 1});
    if (size.depth > 1) image = packed_bytes(format, {size.width, size.height});
    if (format_info(format).stencil) option = MTL::BlitOptionDepthFromDepthStencil;
  }

  NS::UInteger row = 0;
  NS::UInteger image = 0;
  MTL::BlitOption option = MTL::BlitOptionNone;
};

void copy_to_texture(MTL::BlitCommandEncoder& blit, const MTL::Buffer* source, const seam::TexelCopy& copy) {
  const Packing packing(copy);
  blit.copyFromBuffer(source, copy.buffer.offset, packing.row, packing.image, size_of(copy.region),
                      to_metal(copy.texture), copy.region.layer, copy.region.mip, origin_of(copy.region),
                      packing.option);
}

}  // namespace

Ref<MTL::Buffer> create_zeros(MTL::Device& device) {
  auto zeros = NS::TransferPtr(device.newBuffer(zeros_bytes, MTL::ResourceStorageModeShared));
  if (zeros) std::memset(zeros->contents(), 0, zeros_bytes);
  return zeros;
}

Ref<MTL::Texture> create_byte_texture(MTL::Device& device) {
  const auto descriptor = make<MTL::TextureDescriptor>();
  descriptor->setPixelFormat(MTL::PixelFormatR8Unorm);
  descriptor->setWidth(byte_texture_side);
  descriptor->setHeight(byte_texture_side);
  descriptor->setStorageMode(MTL::StorageModePrivate);
  return NS::TransferPtr(device.newTexture(descriptor.get()));
}

// On macOS a copy between buffers needs offsets and a size that are multiples of 4, but a copy to or from a texture
// needs only whole texels. So what is not aligned goes through a texture of one-byte texels, which hazard tracking
// lets all lists share.
void CommandList::copy_bytes(MTL::BlitCommandEncoder& blit, const seam::BufferCopy& copy) const {
  const MTL::Buffer* source = to_metal(copy.source.buffer);
  const MTL::Buffer* target = to_metal(copy.target.buffer);
  std::uint64_t done = copy.source.offset % 4 == 0 && copy.target.offset % 4 == 0 ? copy.size / 4 * 4 : 0;
  if (done != 0) blit.copyFromBuffer(source, copy.source.offset, target, copy.target.offset, done);

  const MTL::Texture* between = backend_.byte_texture.get();
  const MTL::Origin corner(0, 0, 0);
  while (done < copy.size) {
    const std::uint64_t width = std::min(copy.size - done, byte_texture_side);
    const std::uint64_t height = std::min((copy.size - done) / width, byte_texture_side);
    const MTL::Size size(width, height, 1);
    blit.copyFromBuffer(source, copy.source.offset + done, width, 0, size, between, 0, 0, corner, MTL::BlitOptionNone);
    blit.copyFromTexture(between, 0, 0, corner, size, target, copy.target.offset + done, width, 0, MTL::BlitOptionNone);
    done += width * height;
  }
}

// Metal can clear a texture only as a pass loads it.
void CommandList::zero_by_passes(seam::Texture& texture) {
  const TextureShape& shape = texture.shape;
  for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
    for (std::uint32_t layer = 0; layer < shape.layers; ++layer) {
      const seam::ColorTarget color{.target = {&texture, mip, layer}, .clear = std::array<double, 4>{}};
      begin_render(format_info(shape.format).depth ? seam::RenderPass{.depth = {color.target, 0.0F, 0}}
                                                   : seam::RenderPass{.color = {&color, 1}});
      end_render();
    }
  }
}

void CommandList::zero_by_copies(MTL::BlitCommandEncoder& blit, seam::Texture& texture) const {
  const TextureShape& shape = texture.shape;
  for (std::uint32_t mip = 0; mip < shape.mips; ++mip) {
    const Extent size = mip_size(shape.size, mip);
    const auto rows = static_cast<std::uint32_t>(zeros_bytes / packed_bytes(shape.format, {size.width, 1}));
    for (std::uint32_t slice = 0; slice < shape.layers * size.depth; ++slice) {
      for (std::uint32_t y = 0; y < size.height; y += rows) {
        const TextureRegion band{
            mip, slice / size.depth, {0, y, slice % size.depth}, {size.width, std::min(rows, size.height - y)}};
        copy_to_texture(blit, backend_.zeros.get(), {.texture = &texture, .region = band});
      }
    }
  }
}

void CommandList::copy(const seam::CopyBatch& batch) {
  const auto is_target = [](const seam::Texture* texture) { return has(texture->shape.usage, Usage::target); };
  for (seam::Texture* texture : batch.zeroed) {
    if (is_target(texture)) zero_by_passes(*texture);
  }
  // Metal's textures have no states, so a batch that only announces new ones needs no encoder.
  if (batch.buffers.empty() && batch.to_textures.empty() && batch.from_textures.empty() && batch.textures.empty() &&
      batch.fills.empty() && batch.generate_mips.empty() && std::ranges::all_of(batch.zeroed, is_target)) {
    return;
  }
  const AutoreleasePool pool;
  auto blit = begin_pass(commands_->blitCommandEncoder(), "copies");
  if (!blit) return;

  for (const seam::BufferCopy& copy : batch.buffers) copy_bytes(*blit.get(), copy);
  for (const seam::BufferFill& fill : batch.fills) {
    blit->fillBuffer(to_metal(fill.target.buffer), NS::Range(fill.target.offset, fill.size), fill.value);
  }
  for (seam::Texture* texture : batch.zeroed) {
    if (!is_target(texture)) zero_by_copies(*blit.get(), *texture);
  }
  for (const seam::TexelCopy& copy : batch.to_textures)
    copy_to_texture(*blit.get(), to_metal(copy.buffer.buffer), copy);
  for (const seam::TexelCopy& copy : batch.from_textures) {
    const Packing packing(copy);
    blit->copyFromTexture(to_metal(copy.texture), copy.region.layer, copy.region.mip, origin_of(copy.region),
                          size_of(copy.region), to_metal(copy.buffer.buffer), copy.buffer.offset, packing.row,
                          packing.image, packing.option);
  }
  for (const seam::TextureCopy& copy : batch.textures) {
    blit->copyFromTexture(to_metal(copy.source), copy.from.layer, copy.from.mip, origin_of(copy.from),
                          size_of(copy.from), to_metal(copy.target), copy.to.layer, copy.to.mip, origin_of(copy.to));
  }
  for (const seam::Texture* texture : batch.generate_mips) {
    if (texture->shape.mips > 1) blit->generateMipmaps(to_metal(texture));
  }
  end_pass(blit);
}

}  // namespace fenceline::metal
