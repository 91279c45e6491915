// What Metal's formats mean. This must not share the backend's table, or a wrong entry there would cancel itself out.
#pragma once

#include <Metal/Metal.hpp>
#include <fenceline/render/format.hpp>

namespace fenceline::model {

inline Format engine_format(MTL::PixelFormat format) {
  switch (format) {
    case MTL::PixelFormatInvalid: break;
    case MTL::PixelFormatR8Unorm: return Format::r8_unorm;
    case MTL::PixelFormatRG8Unorm: return Format::rg8_unorm;
    case MTL::PixelFormatRGBA8Unorm: return Format::rgba8_unorm;
    case MTL::PixelFormatRGBA8Snorm: return Format::rgba8_snorm;
    case MTL::PixelFormatRGBA8Uint: return Format::rgba8_uint;
    case MTL::PixelFormatRGBA8Unorm_sRGB: return Format::rgba8_srgb;
    case MTL::PixelFormatBGRA8Unorm: return Format::bgra8_unorm;
    case MTL::PixelFormatBGRA8Unorm_sRGB: return Format::bgra8_srgb;
    case MTL::PixelFormatR16Float: return Format::r16_float;
    case MTL::PixelFormatRG16Float: return Format::rg16_float;
    case MTL::PixelFormatRGBA16Float: return Format::rgba16_float;
    case MTL::PixelFormatRG16Unorm: return Format::rg16_unorm;
    case MTL::PixelFormatRGBA16Unorm: return Format::rgba16_unorm;
    case MTL::PixelFormatRG16Snorm: return Format::rg16_snorm;
    case MTL::PixelFormatRGBA16Snorm: return Format::rgba16_snorm;
    case MTL::PixelFormatRGBA16Uint: return Format::rgba16_uint;
    case MTL::PixelFormatR32Float: return Format::r32_float;
    case MTL::PixelFormatRG32Float: return Format::rg32_float;
    case MTL::PixelFormatRGBA32Float: return Format::rgba32_float;
    case MTL::PixelFormatR32Uint: return Format::r32_uint;
    case MTL::PixelFormatRG32Uint: return Format::rg32_uint;
    case MTL::PixelFormatRGBA32Uint: return Format::rgba32_uint;
    case MTL::PixelFormatRGB10A2Unorm: return Format::rgb10a2_unorm;
    case MTL::PixelFormatRG11B10Float: return Format::rg11b10_float;
    case MTL::PixelFormatDepth16Unorm: return Format::depth16_unorm;
    case MTL::PixelFormatDepth32Float: return Format::depth32_float;
    case MTL::PixelFormatDepth32Float_Stencil8: return Format::depth32_float_stencil8;
    case MTL::PixelFormatBC1_RGBA: return Format::bc1_unorm;
    case MTL::PixelFormatBC1_RGBA_sRGB: return Format::bc1_srgb;
    case MTL::PixelFormatBC3_RGBA: return Format::bc3_unorm;
    case MTL::PixelFormatBC3_RGBA_sRGB: return Format::bc3_srgb;
    case MTL::PixelFormatBC4_RUnorm: return Format::bc4_unorm;
    case MTL::PixelFormatBC5_RGUnorm: return Format::bc5_unorm;
    case MTL::PixelFormatBC6H_RGBUfloat: return Format::bc6h_float;
    case MTL::PixelFormatBC7_RGBAUnorm: return Format::bc7_unorm;
    case MTL::PixelFormatBC7_RGBAUnorm_sRGB: return Format::bc7_srgb;
  }
  return Format::none;
}

inline Format engine_format(MTL::VertexFormat format) {
  switch (format) {
    case MTL::VertexFormatInvalid: break;
    case MTL::VertexFormatUChar4Normalized: return Format::rgba8_unorm;
    case MTL::VertexFormatChar4Normalized: return Format::rgba8_snorm;
    case MTL::VertexFormatUChar4: return Format::rgba8_uint;
    case MTL::VertexFormatHalf2: return Format::rg16_float;
    case MTL::VertexFormatHalf4: return Format::rgba16_float;
    case MTL::VertexFormatUShort2Normalized: return Format::rg16_unorm;
    case MTL::VertexFormatUShort4Normalized: return Format::rgba16_unorm;
    case MTL::VertexFormatShort2Normalized: return Format::rg16_snorm;
    case MTL::VertexFormatShort4Normalized: return Format::rgba16_snorm;
    case MTL::VertexFormatUShort4: return Format::rgba16_uint;
    case MTL::VertexFormatFloat: return Format::r32_float;
    case MTL::VertexFormatFloat2: return Format::rg32_float;
    case MTL::VertexFormatFloat3: return Format::rgb32_float;
    case MTL::VertexFormatFloat4: return Format::rgba32_float;
    case MTL::VertexFormatUInt: return Format::r32_uint;
    case MTL::VertexFormatUInt2: return Format::rg32_uint;
    case MTL::VertexFormatUInt4: return Format::rgba32_uint;
    case MTL::VertexFormatUInt1010102Normalized: return Format::rgb10a2_unorm;
  }
  return Format::none;
}

}  // namespace fenceline::model
