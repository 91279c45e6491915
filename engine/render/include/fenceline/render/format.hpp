#pragma once

#include <cstdint>
#include <string_view>

namespace fenceline {

/// How texels and vertex attributes are stored. Shaders read and write `srgb` formats as linear values.
// clang-format off
enum class Format : std::uint8_t {
  none,
  r8_unorm, rg8_unorm, rgba8_unorm, rgba8_snorm, rgba8_uint, rgba8_srgb, bgra8_unorm, bgra8_srgb,
  r16_float, rg16_float, rgba16_float, rg16_unorm, rgba16_unorm, rg16_snorm, rgba16_snorm, rgba16_uint,
  r32_float, rg32_float, rgb32_float, rgba32_float, r32_uint, rg32_uint, rgba32_uint,
  rgb10a2_unorm, rg11b10_float,
  depth16_unorm, depth32_float, depth32_float_stencil8,
  bc1_unorm, bc1_srgb, bc3_unorm, bc3_srgb, bc4_unorm, bc5_unorm, bc6h_float, bc7_unorm, bc7_srgb,
};
// clang-format on

/// Facts about a Format. Thread safety: a plain value.
struct FormatInfo {
  std::string_view name;
  std::uint8_t bytes = 0;  ///< of one block; for a depth format, of the depth alone
  std::uint8_t block = 1;  ///< the side of a block in texels
  bool vertex = false;     ///< whether a vertex attribute may have it
  bool integer = false;
  bool srgb = false;
  bool depth = false;
  bool stencil = false;
};

/// Looks a format up.
[[nodiscard]] const FormatInfo& format_info(Format format);
/// The format with the same bytes and no sRGB conversion. One that is not sRGB is its own.
[[nodiscard]] Format plain_format(Format format);

}  // namespace fenceline
