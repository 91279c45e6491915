// Recording, as a backend sees it. Everything here has been checked, and stays alive until the list has run.
#pragma once

#include <chrono>
#include <fenceline/seam/objects.hpp>
#include <optional>

namespace fenceline::seam {

/// A list times at most this many passes.
inline constexpr std::uint32_t max_timed_passes = 64;

/// What render and compute passes have in common.
struct PassLabel {
  std::string_view name{};
  std::optional<std::uint32_t> timer{};  ///< counts up from 0 within a list
};

/// One mip of one layer.
struct Subresource {
  Texture* texture = nullptr;
  std::uint32_t mip = 0;
  std::uint32_t layer = 0;
  friend bool operator==(const Subresource&, const Subresource&) = default;
};

/// A colour target.
struct ColorTarget {
  Subresource target{};
  Subresource resolve{};
  std::optional<std::array<double, 4>> clear{};  ///< for an integer format, whole numbers that it can hold
  bool store = true;
  bool plain = false;  ///< both are sRGB, and are to be drawn to as their plain_format
};

/// A depth and stencil target.
struct DepthTarget {
  Subresource target{};
  std::optional<float> clear{};
  std::optional<std::uint8_t> clear_stencil{};
  bool store = true;
};

/// A render pass. It starts with a viewport and a scissor of the whole size, and a stencil reference of 0.
struct RenderPass {
  PassLabel label{};
  Extent size{};
  std::span<const ColorTarget> color{};
  DepthTarget depth{};
};

/// What a command does to part of a resource that shaders or render passes can write.
struct Use {
  const Object* object = nullptr;
  std::uint64_t origin = 0;  ///< tells apart the buffers that share a native one
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  Phases phases = 0;
  bool writes = false;

  static Use of(BufferAt buffer, std::uint64_t offset, std::uint64_t size, Phases phases, bool writes) {
    return {buffer.buffer, buffer.offset, offset, offset + size, phases, writes};
  }
  static Use of(const Texture& texture, MipRange mips, Phases phases, bool writes) {
    const std::uint64_t layers = texture.shape.layers;
    return {&texture, 0, mips.first * layers, (mips.first + mips.count) * layers, phases, writes};
  }
  static Use of(const Subresource& target) {
    const std::uint64_t place = std::uint64_t{target.mip} * target.texture->shape.layers + target.layer;
    return {target.texture, 0, place, place + 1, phase::targets, true};
  }
  friend bool operator==(const Use&, const Use&) = default;
};

/// What draws and dispatches have in common. Sets that the pipeline does not declare hold anything.
struct Invocation {
  const Pipeline* pipeline = nullptr;
  std::array<const Group*, max_groups> groups{};
  const std::byte* constants = nullptr;  ///< Program::constants_bytes of them; copy them before returning
  BufferAt indirect{};
  std::array<Slides, max_groups> slides{};
};

/// A draw, with the meaning of fenceline::Draw. Streams that the pipeline does not have hold anything.
struct Draw : Invocation {
  std::array<BufferAt, max_vertex_streams> vertices{};
  std::array<std::uint32_t, max_vertex_streams> last_vertex{};  ///< the greatest offset at which a whole element fits
  BufferAt indices{};
  IndexType index_type{};
  std::uint32_t count = 0;  ///< never 0, nor is `instances`
  std::uint32_t instances = 1;
  std::uint32_t first = 0;
  std::int32_t base_vertex = 0;
  std::uint32_t first_instance = 0;
};

/// A dispatch.
struct Dispatch : Invocation {
  Workgroups workgroups{};
};

/// A copy of bytes, with no alignment.
struct BufferCopy {
  BufferAt source{};
  BufferAt target{};
  std::uint64_t size = 0;
};

/// Sets bytes to one value. The offset and the size are multiples of 4.
struct BufferFill {
  BufferAt target{};
  std::uint64_t size = 0;
  std::uint8_t value = 0;
};

/// A copy between tightly packed texels, at a multiple of the texel's size, and a texture. Of a depth format, the
/// depth alone.
struct TexelCopy {
  BufferAt buffer{};
  Texture* texture = nullptr;
  TextureRegion region{};
};

/// A copy between two textures of one format. Both regions have the same size.
struct TextureCopy {
  Texture* source = nullptr;
  TextureRegion from{};
  Texture* target = nullptr;
  TextureRegion to{};
};

/// Copies that do not depend on one another. A batch sees all commands before it, and later commands see the batch,
/// as does the CPU once the list has run.
struct CopyBatch {
  std::span<Texture* const> created{};  ///< textures in their first use, to be put in their resting state
  std::span<Texture* const> read{};     ///< these three name each texture of the batch once
  std::span<Texture* const> written{};
  std::span<const BufferCopy> buffers{};
  std::span<const TexelCopy> to_textures{};
  std::span<const TexelCopy> from_textures{};
  std::span<const TextureCopy> textures{};
  std::span<const BufferFill> fills{};
  /// Each of these is also in `created` or `written`.
  std::span<Texture* const> zeroed{};         ///< as a whole; storage textures and targets
  std::span<Texture* const> generate_mips{};  ///< after the copies; every side above 1 is even, in all but the last mip
};

/// Mapped memory that the GPU can read until the list has run.
struct Scratch {
  BufferAt at{};  ///< at a multiple of 256
  std::uint64_t size = 0;
};

/// Gives a list memory for constants and indirect commands, inside the device's budget. Copies need none, and nor do
/// dispatches with up to 128 bytes of constants that they do not index.
class ScratchSource {
 public:
  /// The least that a block holds.
  static constexpr std::uint64_t block_bytes = 4 << 10;
  /// Another block. If there is none, its buffer is null and the recording has failed: drop the command.
  virtual Scratch next_block() = 0;
  /// Says, as the list ends, that it has left so many bytes at the end of its last block.
  virtual void give_back(std::uint64_t /*bytes*/) {}

 protected:
  ~ScratchSource() = default;
};

/// Commands for one queue, with the pools that they come from. One thread uses it at a time, not always the same
/// one, and other lists may be begun and ended on that thread meanwhile. All runs as if in order, but
/// for the draws of one pass, which do not see what their shaders store.
class CommandList : public Object {
 public:
  /// Starts recording, and forgets the last recording: that has run, or was abandoned outside a pass.
  virtual Result<> begin(ScratchSource& scratch) = 0;
  /// Ends recording. Fails if any command failed.
  virtual Result<> end() = 0;
  /// Says that the last recording will never be submitted, for a backend that has something scarce to give back.
  virtual void abandon() {}

  /// Names what the open render pass, or the next dispatch, uses of storage buffers, storage textures and textures that
  /// can be targets. A pass's own targets are left out. It is for a backend whose API does not track those itself.
  virtual void note(const Use& /*use*/) {}

  virtual void begin_render(const RenderPass& pass) = 0;
  virtual void set_viewport(Rect viewport) = 0;
  virtual void set_scissor(Rect scissor) = 0;  ///< inside the target, and not empty
  virtual void set_stencil_reference(std::uint8_t reference) = 0;
  virtual void draw(const Draw& draw) = 0;
  virtual void end_render() = 0;

  virtual void begin_compute(const PassLabel& label) = 0;
  virtual void dispatch(const Dispatch& dispatch) = 0;
  virtual void end_compute() = 0;

  virtual void copy(const CopyBatch& batch) = 0;

  /// Reads the first timers of a list that has run. Gives zeros on a device that has none.
  virtual void read_timers(std::span<std::chrono::nanoseconds> durations) = 0;
};

}  // namespace fenceline::seam
