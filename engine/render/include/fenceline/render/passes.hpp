// The three kinds of pass. A pass sees all that earlier passes wrote: barriers are automatic. A mistake goes to the
// diagnostics callback and fails the submit. Thread safety: a pass belongs to the function that it is handed to, and
// cannot be copied out of it.
#pragma once

#include <array>
#include <cstdint>
#include <fenceline/render/pipeline.hpp>
#include <fenceline/render/readback.hpp>
#include <optional>

namespace fenceline {

namespace detail {

class Recording;

class Pass {
 public:
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

 protected:
  explicit Pass(Recording& recording) : recording_(recording) {}

  Recording& recording_;
};

}  // namespace detail

/// A linear colour.
struct Color {
  float r = 0;
  float g = 0;
  float b = 0;
  float a = 1;
};

/// A rectangle of pixels, from the top left.
struct Rect {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  friend bool operator==(const Rect&, const Rect&) = default;
};

/// A colour target of a render pass.
struct ColorTarget {
  TextureHandle target{};
  std::optional<Color> clear{};  ///< left out, the contents are kept
  TextureHandle resolve{};       ///< receives the average of a multisampled target, at `mip` and `layer`
  std::uint32_t mip = 0;
  std::uint32_t layer = 0;
  bool store = true;  ///< false leaves the contents undefined, which saves bandwidth
  /// In place of `clear`, for an integer format: a float cannot hold every value above 2^24.
  std::optional<std::array<std::uint32_t, 4>> clear_integers{};
  /// Draws as if the target, and `resolve`, had their plain_format: values are stored and blended with no conversion.
  bool plain = false;
};

/// The depth and stencil target of a render pass.
struct DepthTarget {
  TextureHandle target{};
  std::optional<float> clear{};                 ///< left out, depth is kept
  std::optional<std::uint8_t> clear_stencil{};  ///< left out, stencil is cleared to 0 if depth is cleared, or else kept
  std::uint32_t mip = 0;
  std::uint32_t layer = 0;
  bool store = true;          ///< false leaves the contents undefined, which saves bandwidth
  bool keep_stencil = false;  ///< makes `clear` leave the stencil alone
};

/// For Commands::render. All targets have one size and one sample count.
struct RenderPassDesc {
  std::string_view name{};
  List<ColorTarget, max_color_targets> color{};
  DepthTarget depth{};
};

/// The groups of a draw or dispatch, for sets 0 to 3: `{camera, material}`. Pass `{}` for a set that it does not use.
struct Groups {
  Groups(GroupHandle first = {}, GroupHandle second = {}, GroupHandle third = {}, GroupHandle fourth = {})
      : sets{first, second, third, fourth} {}

  GroupHandle& operator[](std::size_t set) { return sets[set]; }
  GroupHandle operator[](std::size_t set) const { return sets[set]; }

  std::array<GroupHandle, max_groups> sets;
};

/// The vertex buffers of a draw, one for each stream: `mesh`, or `{mesh, instances}`.
struct VertexBuffers {
  VertexBuffers() {}
  template <std::convertible_to<BufferSlice> First>
  VertexBuffers(const First& first) : streams{BufferSlice(first)} {}
  VertexBuffers(BufferSlice first, BufferSlice second, BufferSlice third = {}, BufferSlice fourth = {})
      : streams{first, second, third, fourth} {}

  std::array<BufferSlice, max_vertex_streams> streams{};
};

/// The width of an index.
enum class IndexType : std::uint8_t { uint16, uint32 };

/// The bytes of one index.
constexpr std::uint32_t index_bytes(IndexType type) { return type == IndexType::uint16 ? 2 : 4; }

/// One draw in an indirect buffer.
struct IndirectDraw {
  std::uint32_t count = 0;
  std::uint32_t instances = 1;
  std::uint32_t first = 0;
  std::uint32_t first_instance = 0;
};

/// One indexed draw in an indirect buffer.
struct IndirectIndexedDraw {
  std::uint32_t count = 0;
  std::uint32_t instances = 1;
  std::uint32_t first = 0;
  std::int32_t base_vertex = 0;
  std::uint32_t first_instance = 0;
};

/// Draw::count when it has been left out.
inline constexpr std::uint32_t no_count = UINT32_MAX;

// The types of the larger members have constructors on purpose: given aggregates, GCC first clears the whole of a Draw
// with a string instruction, which takes as long as the draw.

/// All that a draw needs. Nothing carries over from the draw before it.
struct Draw {
  PipelineHandle pipeline{};
  Groups groups{};
  VertexBuffers vertices{};
  BufferSlice indices{};  ///< left out, the draw is not indexed
  IndexType index_type = IndexType::uint32;
  Bytes constants{};               ///< the shaders' push constants
  BufferSlice indirect{};          ///< if given, holds `count` draws, or one, and the fields after `count` are ignored
  std::uint32_t count = no_count;  ///< of vertices, or of indices
  std::uint32_t instances = 1;
  std::uint32_t first = 0;  ///< vertex, or index
  std::int32_t base_vertex = 0;
  std::uint32_t first_instance = 0;
};

/// Takes draws whose order does not matter, such as opaque geometry under a depth test.
class DrawList : detail::Pass {
 public:
  /// Checks and copies a draw.
  void add(const Draw& draw, Where where = Where::current());

 private:
  friend class RenderPass;
  explicit DrawList(detail::Recording& recording) : Pass(recording) {}
};

/// Draws into the targets of Commands::render.
class RenderPass : detail::Pass {
 public:
  /// Draws after all the draws before it.
  void draw(const Draw& draw, Where where = Where::current());

  /// Calls `fill(DrawList&)`, groups the draws that it adds by their state, and issues each group together.
  template <std::invocable<DrawList&> Fill>
  void draw_list(Fill&& fill) {
    fill(list_);
    finish_list();
  }

  /// Maps clip space to a rectangle; in an empty one, nothing is drawn. A pass starts with the whole target.
  void set_viewport(Rect viewport, Where where = Where::current());
  /// Drops pixels outside a rectangle, which is clipped to the target. A pass starts with the whole target.
  void set_scissor(Rect scissor, Where where = Where::current());
  /// Sets the value that the stencil test compares with and writes. A pass starts with 0.
  void set_stencil_reference(std::uint8_t reference, Where where = Where::current());
  /// The size of the targets.
  [[nodiscard]] Extent size() const;

 private:
  friend class detail::Recording;
  explicit RenderPass(detail::Recording& recording) : Pass(recording) {}
  void finish_list();

  DrawList list_{recording_};
};

/// A count of workgroups along each axis. It is also the layout of an indirect dispatch.
struct Workgroups {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

/// All that a dispatch needs.
struct Dispatch {
  PipelineHandle pipeline{};
  Groups groups{};
  Bytes constants{};
  Workgroups workgroups{};
  BufferSlice indirect{};  ///< if given, holds the Workgroups
};

/// Runs compute shaders, for Commands::compute.
class ComputePass : detail::Pass {
 public:
  /// Dispatches. It sees what the dispatches before it wrote.
  void dispatch(const Dispatch& dispatch, Where where = Where::current());

 private:
  friend class detail::Recording;
  explicit ComputePass(detail::Recording& recording) : Pass(recording) {}
};

/// Moves data, for Commands::copy. Each step sees the steps before it. Texels are tightly packed.
class CopyPass : detail::Pass {
 public:
  /// Overwrites part of a buffer. Commands before this one still see the old bytes.
  void write(BufferSlice target, Bytes data, Where where = Where::current());
  /// Overwrites part of a texture.
  void write(TextureHandle target, const TextureRegion& region, Bytes data, Where where = Where::current());

  /// Copies bytes between ranges that do not overlap.
  void copy(BufferSlice source, BufferSlice target, std::uint64_t size, Where where = Where::current());
  /// Copies texels from a buffer, at an offset that is a multiple of 16.
  void copy(BufferSlice source, TextureHandle target, const TextureRegion& region, Where where = Where::current());
  /// Copies texels to a buffer, at an offset that is a multiple of 16.
  void copy(TextureHandle source, const TextureRegion& region, BufferSlice target, Where where = Where::current());
  /// Copies texels to another texture of the same format. The size is that of `from`.
  void copy(TextureHandle source, const TextureRegion& from, TextureHandle target, const TextureRegion& to,
            Where where = Where::current());

  /// Fills every mip of a texture from the first. Each texel is the mean of the area that it covers, at any size.
  void generate_mips(TextureHandle texture, Where where = Where::current());

  /// Starts to bring bytes back to the CPU. A size of 0 means the rest of the buffer.
  [[nodiscard]] Readback read(BufferSlice source, std::uint64_t size = 0, Where where = Where::current());
  /// Starts to bring texels back to the CPU.
  [[nodiscard]] Readback read(TextureHandle source, const TextureRegion& region = {}, Where where = Where::current());

 private:
  friend class detail::Recording;
  explicit CopyPass(detail::Recording& recording) : Pass(recording) {}
};

}  // namespace fenceline
