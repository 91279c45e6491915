// The native objects of a backend. Each frees itself at once in its destructor: the layer above decides when.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <fenceline/render/passes.hpp>
#include <fenceline/render/result.hpp>
#include <fenceline/seam/mapped_writes.hpp>
#include <span>

namespace fenceline::seam {

class CommandList;

/// Base of everything that a backend makes.
struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
};

/// A buffer that allows every usage. Small public buffers are ranges of one.
struct Buffer : Object {
  std::byte* mapped = nullptr;  ///< coherent; null if the CPU cannot reach it
  std::uint64_t allocated_bytes = 0;
};

/// A texture. Between passes it is in the resting state that its usage gives it.
struct Texture : Object {
  TextureShape shape{};
  std::uint64_t allocated_bytes = 0;

  /// Labels it for debuggers. Called only with DeviceDesc::validate, as a texture is made or recycled.
  virtual void set_name(std::string_view name) = 0;
};

/// A render or compute pipeline.
struct Pipeline : Object {};

/// A place in a native buffer.
struct BufferAt {
  Buffer* buffer = nullptr;
  std::uint64_t offset = 0;
  friend bool operator==(const BufferAt&, const BufferAt&) = default;
};

/// One entry of a group, checked and with its defaults worked out.
struct Binding {
  BindingType type{};
  BufferAt buffer{};  ///< at a multiple of 256
  std::uint64_t size = 0;
  Texture* texture = nullptr;
  MipRange mips{};
  Sampler sampler{};
};

/// More about the bindings of one set than their shapes: the bytes of buffers, and the formats of storage textures.
/// Shaders give the least bytes that they need, and no format if any will do.
struct BindingDetails {
  std::array<std::uint32_t, max_bindings> bytes{};
  std::array<Format, max_bindings> formats{};
};

/// A group. The object is used again and again, so that a frame allocates nothing.
struct Group : Object {
  /// Fills an empty group, which a failure leaves empty. A transient one may take its storage from its list, and is not
  /// used once that is reset.
  virtual Result<> fill(std::span<const Binding> bindings, CommandList* transient_in) = 0;
  /// Empties it, once the GPU has finished with it.
  virtual void clear() = 0;
};

/// What a binding is in a shader's eyes. A group fits a pipeline when these are equal.
struct BindingShape {
  constexpr BindingShape(BindingType binding_type = BindingType::none) : type(binding_type) {}

  BindingType type : 3;
  TextureType texture : 2 = TextureType::flat;
  bool multisampled : 1 = false;
  bool integer : 1 = false;
  bool shadow : 1 = false;
  friend bool operator==(const BindingShape&, const BindingShape&) = default;
};
/// The bindings of one group, followed by empty ones.
using GroupLayout = std::array<BindingShape, max_bindings>;

/// What the shaders of a pipeline declare.
struct PipelineLayout {
  std::array<GroupLayout, max_groups> groups{};
  std::array<std::uint16_t, max_groups> writable{};  ///< a bit for each storage binding that is not `readonly`
  std::array<BindingDetails, max_groups> details{};
  std::uint32_t constants_bytes = 0;
  Workgroups workgroup_size{};
  std::uint64_t shared_bytes = 0;

  [[nodiscard]] bool writes(std::uint32_t set, std::uint32_t binding) const {
    return (writable[set] >> binding & 1) != 0;
  }
};

}  // namespace fenceline::seam
