// The blit encoder. Each copy is a batch of its own, because Metal orders copies that touch the same resource.
#include "commands.hpp"

namespace fenceline::model {
namespace {

struct BlitEncoder : MTL::BlitCommandEncoder, Encoder {
  [[nodiscard]] seam::TexelCopy box(const MTL::Texture* of, UInteger slice, UInteger level, MTL::Origin origin,
                                    MTL::Size size) const {
    auto& texture = commands->use<Texture>(of);
    require(!texture.framebuffer_only, "a framebuffer-only texture cannot be copied");
    const seam::Subresource image = texture.image(level, slice);
    const Extent whole = mip_size(image.texture->shape.size, image.mip);
    const UInteger block = format_info(image.texture->shape.format).block;
    const auto check = [](UInteger start, UInteger length, UInteger side, UInteger step) {
      require(length != 0 && start + length <= side, "overrun: a copy reaches outside its texture");
      require(start % step == 0 && (length % step == 0 || start + length == side),
              "a copy cuts through compressed blocks");
    };
    check(origin.x, size.width, whole.width, block);
    check(origin.y, size.height, whole.height, block);
    check(origin.z, size.depth, whole.depth, 1);
    return {.texture = image.texture,
            .region = {image.mip,
                       image.layer,
                       {narrow(origin.x), narrow(origin.y), narrow(origin.z)},
                       {narrow(size.width), narrow(size.height), narrow(size.depth)}}};
  }

  void add_buffer(seam::TexelCopy& copy, const MTL::Buffer* buffer, UInteger offset, UInteger row_bytes,
                  UInteger image_bytes, MTL::BlitOption option) const {
    const Format format = copy.texture->shape.format;
    const Extent size = copy.region.size;
    require(copy.texture->shape.samples == 1, "a multisample texture cannot be copied to or from a buffer");
    require((option == MTL::BlitOptionDepthFromDepthStencil) == format_info(format).stencil,
            "a depth and stencil texture, and no other, is copied one part at a time");
    require(row_bytes == packed_bytes(format, {size.width, 1}) &&
                image_bytes == (size.depth == 1 ? 0 : packed_bytes(format, {size.width, size.height})),
            "the model needs tightly packed rows, and Metal 0 bytes per image unless the copy is 3D");
    copy.buffer = commands->use<Buffer>(buffer).at(offset, packed_bytes(format, size), format_info(format).bytes,
                                                   "a texture copy");
  }
};

}  // namespace
}  // namespace fenceline::model

namespace MTL {

namespace model = fenceline::model;
namespace seam = fenceline::seam;
using model::BlitEncoder;
using model::open;
using model::require;

BlitCommandEncoder* CommandBuffer::blitCommandEncoder() { return model::begin_encoder<BlitEncoder>(this); }

void BlitCommandEncoder::copyFromBuffer(const Buffer* source, UInteger from, const Buffer* target, UInteger to,
                                        UInteger size) {
  auto& encoder = open<BlitEncoder>(this);
  require(size != 0 && size % 4 == 0, "on macOS, the size of a buffer copy is a multiple of 4, and not ", size);
  require(source != target || from + size <= to || to + size <= from, "a copy overlaps itself");
  const seam::BufferCopy copy{encoder.commands->use<model::Buffer>(source).at(from, size, 4, "a copy's source"),
                              encoder.commands->use<model::Buffer>(target).at(to, size, 4, "a copy's target"), size};
  encoder.record([=](model::Run& run) { run.list().copy({.buffers = {&copy, 1}}); });
}

void BlitCommandEncoder::copyFromBuffer(const Buffer* source, UInteger offset, UInteger row_bytes, UInteger image_bytes,
                                        Size size, const Texture* target, UInteger slice, UInteger level, Origin origin,
                                        BlitOption option) {
  auto& encoder = open<BlitEncoder>(this);
  seam::TexelCopy copy = encoder.box(target, slice, level, origin, size);
  encoder.add_buffer(copy, source, offset, row_bytes, image_bytes, option);
  encoder.record([=](model::Run& run) { run.list().copy({.written = {&copy.texture, 1}, .to_textures = {&copy, 1}}); });
}

void BlitCommandEncoder::copyFromTexture(const Texture* source, UInteger slice, UInteger level, Origin origin,
                                         Size size, const Buffer* target, UInteger offset, UInteger row_bytes,
                                         UInteger image_bytes, BlitOption option) {
  auto& encoder = open<BlitEncoder>(this);
  seam::TexelCopy copy = encoder.box(source, slice, level, origin, size);
  encoder.add_buffer(copy, target, offset, row_bytes, image_bytes, option);
  encoder.record([=](model::Run& run) { run.list().copy({.read = {&copy.texture, 1}, .from_textures = {&copy, 1}}); });
}

void BlitCommandEncoder::copyFromTexture(const Texture* source, UInteger slice, UInteger level, Origin origin,
                                         Size size, const Texture* target, UInteger target_slice, UInteger target_level,
                                         Origin target_origin) {
  auto& encoder = open<BlitEncoder>(this);
  const seam::TexelCopy from = encoder.box(source, slice, level, origin, size);
  const seam::TexelCopy to = encoder.box(target, target_slice, target_level, target_origin, size);
  require(from.texture->shape.format == to.texture->shape.format &&
              from.texture->shape.samples == to.texture->shape.samples,
          "the textures of a copy differ in format or samples");
  const seam::TextureCopy copy{from.texture, from.region, to.texture, to.region};
  encoder.record([=](model::Run& run) {
    run.list().copy({.read = {&copy.source, 1}, .written = {&copy.target, 1}, .textures = {&copy, 1}});
  });
}

void BlitCommandEncoder::fillBuffer(const Buffer* buffer, NS::Range range, std::uint8_t value) {
  auto& encoder = open<BlitEncoder>(this);
  require(range.length != 0 && range.length % 4 == 0, "on macOS, a fill is a multiple of 4, and not ", range.length);
  const seam::BufferFill fill{
      encoder.commands->use<model::Buffer>(buffer).at(range.location, range.length, 4, "a fill"), range.length, value};
  encoder.record([=](model::Run& run) { run.list().copy({.fills = {&fill, 1}}); });
}

void BlitCommandEncoder::generateMipmaps(const Texture* texture) {
  auto& encoder = open<BlitEncoder>(this);
  auto& inner = encoder.commands->use<model::Texture>(texture);
  const fenceline::FormatInfo& facts = format_info(model::engine_format(inner.format));
  require(inner.mips.count > 1, "generateMipmaps needs a texture with mipmaps");
  require(!facts.integer && !facts.depth && facts.block == 1, "generateMipmaps cannot filter and render ", facts.name);
  encoder.record([whole = inner.vulkan()](model::Run& run) {
    run.list().copy({.written = {&whole, 1}, .generate_mips = {&whole, 1}});
  });
}

}  // namespace MTL
