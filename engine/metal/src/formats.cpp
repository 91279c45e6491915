#include "formats.hpp"

#include "backend.hpp"

namespace fenceline::metal {
namespace {

struct NativeFormat {
  MTL::PixelFormat pixel = MTL::PixelFormatInvalid;
  MTL::VertexFormat vertex = MTL::VertexFormatInvalid;
};

NativeFormat native_format(Format format) {
  switch (format) {
    case Format::none: break;
    case Format::r8_unorm: return {MTL::PixelFormatR8Unorm};
    case Format::rg8_unorm: return {MTL::PixelFormatRG8Unorm};
    case Format::rgba8_unorm: return {MTL::PixelFormatRGBA8Unorm, MTL::VertexFormatUChar4Normalized};
    case Format::rgba8_snorm: return {MTL::PixelFormatRGBA8Snorm, MTL::VertexFormatChar4Normalized};
    case Format::rgba8_uint: return {MTL::PixelFormatRGBA8Uint, MTL::VertexFormatUChar4};
    case Format::rgba8_srgb: return {MTL::PixelFormatRGBA8Unorm_sRGB};
    case Format::bgra8_unorm: return {MTL::PixelFormatBGRA8Unorm};
    case Format::bgra8_srgb: return {MTL::PixelFormatBGRA8Unorm_sRGB};
    case Format::r16_float: return {MTL::PixelFormatR16Float};
    case Format::rg16_float: return {MTL::PixelFormatRG16Float, MTL::VertexFormatHalf2};
    case Format::rgba16_float: return {MTL::PixelFormatRGBA16Float, MTL::VertexFormatHalf4};
    case Format::rg16_unorm: return {MTL::PixelFormatRG16Unorm, MTL::VertexFormatUShort2Normalized};
    case Format::rgba16_unorm: return {MTL::PixelFormatRGBA16Unorm, MTL::VertexFormatUShort4Normalized};
    case Format::rg16_snorm: return {MTL::PixelFormatRG16Snorm, MTL::VertexFormatShort2Normalized};
    case Format::rgba16_snorm: return {MTL::PixelFormatRGBA16Snorm, MTL::VertexFormatShort4Normalized};
    case Format::rgba16_uint: return {MTL::PixelFormatRGBA16Uint, MTL::VertexFormatUShort4};
    case Format::r32_float: return {MTL::PixelFormatR32Float, MTL::VertexFormatFloat};
    case Format::rg32_float: return {MTL::PixelFormatRG32Float, MTL::VertexFormatFloat2};
    case Format::rgb32_float: return {MTL::PixelFormatInvalid, MTL::VertexFormatFloat3};
    case Format::rgba32_float: return {MTL::PixelFormatRGBA32Float, MTL::VertexFormatFloat4};
    case Format::r32_uint: return {MTL::PixelFormatR32Uint, MTL::VertexFormatUInt};
    case Format::rg32_uint: return {MTL::PixelFormatRG32Uint, MTL::VertexFormatUInt2};
    case Format::rgba32_uint: return {MTL::PixelFormatRGBA32Uint, MTL::VertexFormatUInt4};
    case Format::rgb10a2_unorm: return {MTL::PixelFormatRGB10A2Unorm, MTL::VertexFormatUInt1010102Normalized};
    case Format::rg11b10_float: return {MTL::PixelFormatRG11B10Float};
    case Format::depth16_unorm: return {MTL::PixelFormatDepth16Unorm};
    case Format::depth32_float: return {MTL::PixelFormatDepth32Float};
    case Format::depth32_float_stencil8: return {MTL::PixelFormatDepth32Float_Stencil8};
    case Format::bc1_unorm: return {MTL::PixelFormatBC1_RGBA};
    case Format::bc1_srgb: return {MTL::PixelFormatBC1_RGBA_sRGB};
    case Format::bc3_unorm: return {MTL::PixelFormatBC3_RGBA};
    case Format::bc3_srgb: return {MTL::PixelFormatBC3_RGBA_sRGB};
    case Format::bc4_unorm: return {MTL::PixelFormatBC4_RUnorm};
    case Format::bc5_unorm: return {MTL::PixelFormatBC5_RGUnorm};
    case Format::bc6h_float: return {MTL::PixelFormatBC6H_RGBUfloat};
    case Format::bc7_unorm: return {MTL::PixelFormatBC7_RGBAUnorm};
    case Format::bc7_srgb: return {MTL::PixelFormatBC7_RGBAUnorm_sRGB};
  }
  return {};
}

bool has_32_bit_floats(Format format) {
  return format == Format::r32_float || format == Format::rg32_float || format == Format::rgba32_float;
}

}  // namespace

MTL::PixelFormat pixel_format(Format format) { return native_format(format).pixel; }
MTL::VertexFormat vertex_format(Format format) { return native_format(format).vertex; }

// Metal has no query for a format. This is what its feature set tables promise for the whole Mac2 family.
bool Backend::supports(Format format, Usage usage, std::uint32_t samples) const {
  if (pixel_format(format) == MTL::PixelFormatInvalid) return false;
  const FormatInfo& facts = format_info(format);
  if (facts.block > 1) {
    return samples == 1 && !has(usage, Usage::storage | Usage::target) && device->supportsBCTextureCompression();
  }
  if (has(usage, Usage::storage) && (facts.srgb || facts.depth || samples > 1)) return false;
  if (samples == 1) return true;
  const bool wide = facts.integer || has_32_bit_floats(format);
  return device->supportsTextureSampleCount(samples) && (!wide || device->supports32BitMSAA());
}

seam::FormatAbilities Backend::abilities(Format format) const {
  const FormatInfo& facts = format_info(format);
  const bool filter = !facts.integer && (!has_32_bit_floats(format) || device->supports32BitFloatFiltering());
  const bool blend = supports(format, Usage::target, 1) && !facts.integer && !facts.depth;
  return {filter, blend, filter && blend};
}

}  // namespace fenceline::metal
