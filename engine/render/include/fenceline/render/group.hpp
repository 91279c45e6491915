// A group is an immutable list of the resources that a shader declares in one `set`, in the order of their `binding`.
// Thread safety: all of these are plain values.
#pragma once

#include <cstdint>
#include <fenceline/render/list.hpp>
#include <fenceline/render/resources.hpp>
#include <optional>

namespace fenceline {

/// A draw or dispatch takes up to this many groups, as sets 0 to 2.
inline constexpr std::uint32_t max_groups = 3;
/// A group holds up to this many bindings.
inline constexpr std::uint32_t max_bindings = 16;

/// How texels, or mips, are blended.
enum class Filter : std::uint8_t { nearest, linear };
/// What lies outside a texture.
enum class Wrap : std::uint8_t { repeat, mirror, clamp };
/// A test of a new value against a stored one.
enum class Compare : std::uint8_t { never, less, equal, less_equal, greater, not_equal, greater_equal, always };

/// How a texture is sampled. A format that the device cannot filter, such as an integer one, is sampled as `nearest`.
/// It is a value and not a resource: the device keeps one native sampler for each.
struct Sampler {
  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  Filter mip = Filter::linear;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Wrap wrap_w = Wrap::repeat;
  std::uint8_t anisotropy = 1;       ///< 1 to 16
  std::optional<Compare> compare{};  ///< set for a shadow sampler
  friend bool operator==(const Sampler&, const Sampler&) = default;
};

/// Some of a texture's mips.
struct MipRange {
  std::uint32_t first = 0;
  std::uint32_t count = all_mips;
  friend bool operator==(const MipRange&, const MipRange&) = default;
};

/// What a binding is to a shader.
enum class BindingType : std::uint8_t { none, uniform_buffer, storage_buffer, sampled_texture, storage_texture };

/// One entry of a group. Make it with uniform, storage or sampled.
struct Binding {
  BindingType type{};
  BufferSlice buffer{};
  std::uint64_t size = 0;
  TextureHandle texture{};
  MipRange mips{};
  Sampler sampler{};
};

/// A `uniform` block. The offset is a multiple of 256. A size of 0 means the rest of the buffer, also after a resize.
inline Binding uniform(BufferSlice buffer, std::uint64_t size = 0) {
  return {.type = BindingType::uniform_buffer, .buffer = buffer, .size = size};
}
/// A `buffer` block, with offset and size as for uniform.
inline Binding storage(BufferSlice buffer, std::uint64_t size = 0) {
  return {.type = BindingType::storage_buffer, .buffer = buffer, .size = size};
}
/// An `image2D`, `image2DArray` or `image3D`: one mip of a texture. A cube appears as an array.
inline Binding storage(TextureHandle texture, std::uint32_t mip = 0) {
  return {.type = BindingType::storage_texture, .texture = texture, .mips = {mip, 1}};
}
/// A `sampler2D` or one of its kin.
inline Binding sampled(TextureHandle texture, Sampler sampler = {}, MipRange mips = {}) {
  return {.type = BindingType::sampled_texture, .texture = texture, .mips = mips, .sampler = sampler};
}

/// For Device::create_group. Draws that differ only in groups of sampled textures are merged into one native call.
struct GroupDesc {
  std::string_view name{};
  List<Binding, max_bindings> bindings{};
};

}  // namespace fenceline
