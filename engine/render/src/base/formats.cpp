#include <algorithm>
#include <fenceline/render/resources.hpp>

namespace fenceline {
namespace {

// In the order of Format.
constexpr FormatInfo formats[] = {
    {.name = "none"},
    {.name = "r8_unorm", .bytes = 1},
    {.name = "rg8_unorm", .bytes = 2},
    {.name = "rgba8_unorm", .bytes = 4, .vertex = true},
    {.name = "rgba8_snorm", .bytes = 4, .vertex = true},
    {.name = "rgba8_uint", .bytes = 4, .vertex = true, .integer = true},
    {.name = "rgba8_srgb", .bytes = 4, .srgb = true},
    {.name = "bgra8_unorm", .bytes = 4},
    {.name = "bgra8_srgb", .bytes = 4, .srgb = true},
    {.name = "r16_float", .bytes = 2},
    {.name = "rg16_float", .bytes = 4, .vertex = true},
    {.name = "rgba16_float", .bytes = 8, .vertex = true},
    {.name = "rg16_unorm", .bytes = 4, .vertex = true},
    {.name = "rgba16_unorm", .bytes = 8, .vertex = true},
    {.name = "rg16_snorm", .bytes = 4, .vertex = true},
    {.name = "rgba16_snorm", .bytes = 8, .vertex = true},
    {.name = "rgba16_uint", .bytes = 8, .vertex = true, .integer = true},
    {.name = "r32_float", .bytes = 4, .vertex = true},
    {.name = "rg32_float", .bytes = 8, .vertex = true},
    {.name = "rgb32_float", .bytes = 12, .vertex = true},
    {.name = "rgba32_float", .bytes = 16, .vertex = true},
    {.name = "r32_uint", .bytes = 4, .vertex = true, .integer = true},
    {.name = "rg32_uint", .bytes = 8, .vertex = true, .integer = true},
    {.name = "rgba32_uint", .bytes = 16, .vertex = true, .integer = true},
    {.name = "rgb10a2_unorm", .bytes = 4, .vertex = true},
    {.name = "rg11b10_float", .bytes = 4},
    {.name = "depth16_unorm", .bytes = 2, .depth = true},
    {.name = "depth32_float", .bytes = 4, .depth = true},
    {.name = "depth32_float_stencil8", .bytes = 4, .depth = true, .stencil = true},
    {.name = "bc1_unorm", .bytes = 8, .block = 4},
    {.name = "bc1_srgb", .bytes = 8, .block = 4, .srgb = true},
    {.name = "bc3_unorm", .bytes = 16, .block = 4},
    {.name = "bc3_srgb", .bytes = 16, .block = 4, .srgb = true},
    {.name = "bc4_unorm", .bytes = 8, .block = 4},
    {.name = "bc5_unorm", .bytes = 16, .block = 4},
    {.name = "bc6h_float", .bytes = 16, .block = 4},
    {.name = "bc7_unorm", .bytes = 16, .block = 4},
    {.name = "bc7_srgb", .bytes = 16, .block = 4, .srgb = true},
};
static_assert(std::size(formats) == static_cast<std::size_t>(Format::bc7_srgb) + 1);

}  // namespace

const FormatInfo& format_info(Format format) {
  const auto index = static_cast<std::size_t>(format);
  return formats[index < std::size(formats) ? index : 0];
}

Format plain_format(Format format) {
  switch (format) {
    case Format::rgba8_srgb: return Format::rgba8_unorm;
    case Format::bgra8_srgb: return Format::bgra8_unorm;
    case Format::bc1_srgb: return Format::bc1_unorm;
    case Format::bc3_srgb: return Format::bc3_unorm;
    case Format::bc7_srgb: return Format::bc7_unorm;
    default: return format;
  }
}

Extent mip_size(Extent size, std::uint32_t mip) {
  const auto shrink = [&](std::uint32_t side) { return mip < 32 ? std::max(side >> mip, 1U) : 1U; };
  return {shrink(size.width), shrink(size.height), shrink(size.depth)};
}

std::uint64_t packed_bytes(Format format, Extent size) {
  const FormatInfo& info = format_info(format);
  const auto blocks = [&](std::uint64_t side) { return info.block == 1 ? side : (side + 3) / 4; };
  return blocks(size.width) * blocks(size.height) * size.depth * info.bytes;
}

std::uint64_t packed_bytes(const TextureShape& shape) {
  std::uint64_t bytes = 0;
  for (std::uint32_t mip = 0; mip < shape.mips; ++mip) bytes += packed_bytes(shape.format, mip_size(shape.size, mip));
  return bytes * shape.layers * shape.samples;
}

}  // namespace fenceline
