// The native objects of a backend. Each frees itself at once in its destructor: the layer above decides when.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <fenceline/render/passes.hpp>
#include <fenceline/render/result.hpp>
#include <fenceline/seam/mapped_writes.hpp>
#include <span>
#include <vector>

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

/// The parts of a GPU's work that can wait for one another, as a mask.
using Phases = std::uint8_t;
namespace phase {
inline constexpr Phases indirect = 1;  ///< reading the counts of a draw or a dispatch
inline constexpr Phases vertex = 2;    ///< with the reading of indices and attributes
inline constexpr Phases fragment = 4;
inline constexpr Phases compute = 8;
/// The same three, where they sample a texture. That alone needs fewer caches emptied.
constexpr Phases sampling(Phases shaders) { return static_cast<Phases>(shaders << 3); }
inline constexpr Phases targets = 128;
inline constexpr Phases of_draws = indirect | vertex | fragment | sampling(vertex | fragment) | targets;
inline constexpr Phases of_dispatches = indirect | compute | sampling(compute);
inline constexpr std::size_t count = 8;
}  // namespace phase

/// What the shaders of a pipeline need at one binding.
struct Declaration {
  std::uint32_t binding = 0;
  std::uint32_t count = 1;  ///< of an array's elements
  BindingType type{};
  bool written = false;
  Phases phases = 0;                ///< of the shaders that use it
  std::uint32_t bytes = 0;          ///< the least that a buffer must have
  std::uint32_t element_bytes = 0;  ///< of an array without a length, which follows those

  TextureType texture{};
  bool multisampled = false;
  bool integer = false;
  bool depth = false;
  bool only_fetched = false;  ///< a texture apart from any sampler, which never meets one
  Format format{};            ///< of a storage texture; none if any will do

  bool with_sampler = false;       ///< so a sampled texture may be without one
  std::optional<bool> compares{};  ///< whether that must compare, or must not

  friend auto operator<=>(const Declaration&, const Declaration&) = default;
};
/// The declarations of one set, in the order of their bindings.
using SetLayout = std::vector<Declaration>;

/// What one element of a Declaration is given, checked and with its defaults worked out.
struct Binding {
  BindingType type{};
  TextureType seen_as{};      ///< the texture's own type, or an array for cubes
  bool only_fetched = false;  ///< so its sampler is for other textures, and keeps its filters
  Sampler sampler{};
  BufferAt buffer{};  ///< at a multiple of 256
  std::uint64_t size = 0;
  Texture* texture = nullptr;
  MipRange mips{};
};

/// How far the first two uniform blocks of a set lie from where its group has them, in bytes. So one native group
/// serves all the transient groups that differ only in their data. It is 0 for a set with an array of such blocks.
using Slides = std::array<std::int32_t, 2>;

/// A group, as one SetLayout sees it. The object is used again and again, so that a frame allocates nothing.
struct Group : Object {
  /// Fills an empty group, which a failure leaves empty, with a binding for each element of a pipeline's set, in order.
  /// It then serves that layout in any pipeline. It may take its storage from a list, and is not used once that is
  /// reset.
  virtual Result<> fill(const Pipeline& pipeline, std::uint32_t set, std::span<const Binding> bindings,
                        CommandList* transient_in) = 0;
  /// Empties it, once the GPU has finished with it.
  virtual void clear() = 0;
};

}  // namespace fenceline::seam
