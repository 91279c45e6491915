// Descriptions of buffers and textures. Thread safety: all are plain values.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <fenceline/render/bytes.hpp>
#include <fenceline/render/format.hpp>
#include <fenceline/render/handles.hpp>
#include <string_view>

namespace fenceline {

/// What a resource may be used for; combine with `|`. Every resource can be written, copied and read back.
enum class Usage : std::uint8_t {
  none = 0,
  vertex = 1,    ///< buffers
  index = 2,     ///< buffers
  uniform = 4,   ///< buffers
  indirect = 8,  ///< buffers
  storage = 16,  ///< buffers and textures
  sampled = 32,  ///< textures
  target = 64,   ///< textures: colour, depth or resolve target of a render pass
};
constexpr Usage operator|(Usage a, Usage b) { return Usage(static_cast<unsigned>(a) | static_cast<unsigned>(b)); }
/// Whether `usage` holds any of `wanted`.
constexpr bool has(Usage usage, Usage wanted) {
  return (static_cast<unsigned>(usage) & static_cast<unsigned>(wanted)) != 0;
}

/// For Device::create_buffer.
struct BufferDesc {
  std::string_view name{};
  Usage usage{};
  std::uint64_t size = 0;  ///< 0 means the size of `data`
  Bytes data{};            ///< the first bytes; the rest are zeros in a storage or indirect buffer, or else undefined
};

/// A buffer from an offset on. A Buffer or a BufferHandle converts to it.
struct BufferSlice {
  BufferSlice() {}
  template <std::convertible_to<BufferHandle> Source>
  BufferSlice(const Source& source, std::uint64_t from = 0) : buffer(source), offset(from) {}

  BufferHandle buffer{};
  std::uint64_t offset = 0;
};

/// A size in texels or pixels.
struct Extent {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint32_t depth = 1;  ///< above 1 only for volumes
  friend bool operator==(const Extent&, const Extent&) = default;
};

/// A texel's position, from the top left.
struct Offset {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 0;
};

/// What a shader sees: sampler2D, sampler2DArray, samplerCube, sampler3D or samplerCubeArray.
enum class TextureType : std::uint8_t { flat, array, cube, volume, cube_array };

/// As TextureDesc::mips, a full chain down to one texel.
inline constexpr std::uint32_t all_mips = 0;

/// For Device::create_texture.
struct TextureDesc {
  std::string_view name{};
  Usage usage = Usage::sampled;
  Format format = Format::rgba8_srgb;
  Extent size{};
  TextureType type = TextureType::flat;
  std::uint32_t layers = 1;  ///< of an array; each cube has six: +X, -X, +Y, -Y, +Z, -Z
  std::uint32_t mips = 1;
  std::uint32_t samples = 1;
  /// Tightly packed rows, layer after layer. Either every mip, largest first, or the first alone, and the others are
  /// generated. Without data, a storage texture or a target holds zeros, and any other is undefined until written.
  Bytes data{};
};

/// A TextureDesc with its defaults worked out.
struct TextureShape {
  Usage usage{};
  Format format{};
  TextureType type{};
  Extent size{};
  std::uint32_t layers = 1;
  std::uint32_t mips = 1;
  std::uint32_t samples = 1;
  friend bool operator==(const TextureShape&, const TextureShape&) = default;
};

/// A box of texels in one mip of one layer.
struct TextureRegion {
  std::uint32_t mip = 0;
  std::uint32_t layer = 0;
  Offset offset{};
  Extent size{};  ///< left out, the rest of the mip
};

/// The size of a mip.
[[nodiscard]] Extent mip_size(Extent size, std::uint32_t mip);
/// The bytes of a tightly packed box of texels.
[[nodiscard]] std::uint64_t packed_bytes(Format format, Extent size);
/// The bytes of a whole texture, tightly packed.
[[nodiscard]] std::uint64_t packed_bytes(const TextureShape& shape);

}  // namespace fenceline
