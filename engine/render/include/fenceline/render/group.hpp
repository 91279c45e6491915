// A group is an immutable list of the resources for one `set`, in the order of their `binding`. It fits any pipeline
// that finds in it all that its shaders use of that set.
// Thread safety: all of these are plain values.
#pragma once

#include <cstdint>
#include <fenceline/render/list.hpp>
#include <fenceline/render/resources.hpp>
#include <optional>

namespace fenceline {

/// A draw or dispatch takes up to this many groups, as sets 0 to 3.
inline constexpr std::uint32_t max_groups = 4;
/// A group holds up to this many bindings, counting each element of an array.
inline constexpr std::uint32_t max_bindings = 1024;
/// The number of a binding is at most this.
inline constexpr std::uint32_t max_binding_number = 65535;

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
enum class BindingType : std::uint8_t {
  none,
  uniform_buffer,
  storage_buffer,
  sampled_texture,
  storage_texture,
  sampler
};

/// One entry of a group. Make it with uniform, storage, sampled or sampler.
struct Binding {
  BindingType type{};
  BufferSlice buffer{};
  std::uint64_t size = 0;
  TextureHandle texture{};
  MipRange mips{};
  Sampler sampler{};
  std::optional<std::uint32_t> number{};  ///< left out, one more than that of the entry before it, or 0

  /// The same entry at a `binding`, for a gap. Entries in a row at one binding are the elements of an array.
  [[nodiscard]] Binding at(std::uint32_t binding) const {
    Binding placed = *this;
    placed.number = binding;
    return placed;
  }
};

/// A `uniform` block. The offset is a multiple of 256. A size of 0 means the rest of the buffer, also after a resize.
inline Binding uniform(BufferSlice buffer, std::uint64_t size = 0) {
  return {.type = BindingType::uniform_buffer, .buffer = buffer, .size = size};
}
/// A `buffer` block, with offset and size as for uniform.
inline Binding storage(BufferSlice buffer, std::uint64_t size = 0) {
  return {.type = BindingType::storage_buffer, .buffer = buffer, .size = size};
}
/// An `image2D`, `image2DArray` or one of their kin: one mip of a texture. A cube can also be seen as an array.
inline Binding storage(TextureHandle texture, std::uint32_t mip = 0) {
  return {.type = BindingType::storage_texture, .texture = texture, .mips = {mip, 1}};
}
/// A `sampler2D` or one of its kin; or a `texture2D`, with or without a `sampler` at the same binding.
inline Binding sampled(TextureHandle texture, Sampler sampler = {}, MipRange mips = {}) {
  return {.type = BindingType::sampled_texture, .texture = texture, .mips = mips, .sampler = sampler};
}
/// A `sampler` alone, for the textures of other bindings. Its filters must be ones that their formats allow.
inline Binding sampler(Sampler how = {}) { return {.type = BindingType::sampler, .sampler = how}; }

/// For Device::create_group.
struct GroupDesc {
  std::string_view name{};
  List<Binding, max_braced_items> bindings{};
};

}  // namespace fenceline
