#include "formats.hpp"
#include "objects.hpp"

namespace fenceline::metal {
namespace {

MTL::TextureType type_of(const TextureShape& shape) {
  switch (shape.type) {
    case TextureType::flat: break;
    case TextureType::array: return MTL::TextureType2DArray;
    case TextureType::cube: return MTL::TextureTypeCube;
    case TextureType::cube_array: return MTL::TextureTypeCubeArray;
    case TextureType::volume: return MTL::TextureType3D;
  }
  return shape.samples > 1 ? MTL::TextureType2DMultisample : MTL::TextureType2D;
}

MTL::TextureUsage usage_of(Usage usage) {
  MTL::TextureUsage native = 0;
  if (has(usage, Usage::sampled | Usage::storage)) native |= MTL::TextureUsageShaderRead;
  if (has(usage, Usage::storage)) native |= MTL::TextureUsageShaderWrite;
  if (has(usage, Usage::target)) native |= MTL::TextureUsageRenderTarget;
  return native;
}

}  // namespace

Texture::~Texture() {
  const AutoreleasePool pool;
  plain.reset();
  native.reset();
  backend.reserved_bytes -= allocated_bytes;
}

// A view that only leaves out the sRGB conversion needs no usage of its own.
bool Texture::take(Ref<MTL::Texture> texture) {
  native = std::move(texture);
  if (!native || !format_info(shape.format).srgb || !has(shape.usage, Usage::target)) return static_cast<bool>(native);
  plain = NS::TransferPtr(native->newTextureView(pixel_format(plain_format(shape.format)), native->textureType(),
                                                 NS::Range(0, shape.mips), NS::Range(0, shape.layers)));
  return static_cast<bool>(plain);
}

void Texture::set_name(std::string_view name) {
  const AutoreleasePool pool;
  native->setLabel(to_metal(name));
}

Result<std::unique_ptr<seam::Texture>> Backend::create_texture(const seam::TextureRequest& request) {
  const AutoreleasePool pool;
  const TextureShape& shape = request.shape;
  const auto descriptor = make<MTL::TextureDescriptor>();
  descriptor->setTextureType(type_of(shape));
  descriptor->setPixelFormat(pixel_format(shape.format));
  descriptor->setWidth(shape.size.width);
  descriptor->setHeight(shape.size.height);
  descriptor->setDepth(shape.size.depth);
  const bool has_cubes = shape.type == TextureType::cube || shape.type == TextureType::cube_array;
  descriptor->setArrayLength(shape.layers / (has_cubes ? 6 : 1));
  descriptor->setMipmapLevelCount(shape.mips);
  descriptor->setSampleCount(shape.samples);
  descriptor->setUsage(usage_of(shape.usage));
  // Only Apple silicon has shared textures, and even there private ones are laid out better.
  descriptor->setStorageMode(MTL::StorageModePrivate);

  const std::uint64_t bytes = device->heapTextureSizeAndAlign(descriptor.get()).size;
  if (!fits_budget(bytes + request.headroom)) return out_of_memory(bytes);
  auto texture = std::make_unique<Texture>(*this);
  texture->shape = shape;
  if (!texture->take(NS::TransferPtr(device->newTexture(descriptor.get())))) return out_of_memory(bytes);
  texture->allocated_bytes = texture->native->allocatedSize();
  reserved_bytes += texture->allocated_bytes;
  return texture;
}

}  // namespace fenceline::metal
