#pragma once

#include <cstdint>
#include <fenceline/lifetime/deleter.hpp>
#include <fenceline/render/reports.hpp>
#include <fenceline/render/surface.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace fenceline {

/// The most frames that can be in flight.
inline constexpr std::uint32_t max_frames_in_flight = 4;

/// What a Message is about.
enum class MessageKind : std::uint8_t {
  misuse,          ///< a call broke a rule
  validation,      ///< the backend's validation found a fault
  open_recording,  ///< a recording has stayed open so long that memory piles up behind it
  leak,            ///< resources were alive when the device was dropped
  device_lost,     ///< sent once
};

/// A diagnostic. Its text lasts until the callback returns. Thread safety: a plain value.
struct Message {
  MessageKind kind{};
  std::string_view text{};
};

/// For a backend's create_device. Thread safety: a plain value.
struct DeviceDesc {
  std::string adapter{};               ///< part of an adapter's name; left out, the best one, a GPU before software
  std::uint32_t frames_in_flight = 2;  ///< 1 to 4
  bool validate = false;               ///< turns on the backend's validation and names, and makes undefined bytes loud
  bool time_passes = false;            ///< makes Device::pass_times work

  /// In bytes, below the driver's budget; 0 means none. Buffers and textures leave part of it to the frames' own data.
  std::uint64_t memory_limit = 0;
  /// Uploads wait for the GPU before they would stage more than this, or than a quarter of `memory_limit`.
  std::uint64_t staging_limit = 64ULL << 20;

  /// How long a recording may hold back what has been destroyed before that is reported.
  std::chrono::seconds open_recording_patience{10};

  /// Takes every diagnostic, on the thread that caused it. The default prints them. For a misuse it may use the device,
  /// and may throw to the caller; for the other kinds it must not use the device.
  std::function<void(const Message&)> on_message{};
  /// Called when anything is about to fail for want of so many bytes, or when frames need that much more room; on that
  /// thread, so perhaps on several at once. It may drop resources; the engine then tries again.
  std::function<void(std::uint64_t bytes)> on_memory_pressure{};

  /// What Device::pipeline_cache gave in an earlier run. Bytes that are stale, cut or from another device are ignored.
  Bytes pipeline_cache{};

  /// These change no picture, and exist for debugging.
  bool pooling = true;        ///< false gives every resource a native object of its own
  bool fast_paths = true;     ///< false gives every draw its own native call and bindings
  bool direct_writes = true;  ///< false stages all data, as on a GPU without host-visible memory
  bool poison = false;        ///< fills host-visible buffers with 0xDD as they are reclaimed
};

/// A resource whose data is on its way. It can be used at once, but then the GPU waits for the ticket.
template <class Resource>
struct Upload {
  Resource resource{};
  Ticket ticket{};
};

/// A GPU, with its resources and its frame loop. A backend's create_device makes one. Dropping it waits for the GPU,
/// frees everything, and reports the resources that were still alive.
/// Thread safety: every member may be called from any thread at any time. The destructor waits for the calls that are
/// under way, and refuses later ones as ErrorCode::device_lost.
class Device {
 public:
  Device(Device&&) noexcept = default;
  Device& operator=(Device&& other) noexcept;
  ~Device();

  /// Makes a resource, which the next submit can use.
  Result<Buffer> create_buffer(const BufferDesc& desc, Where where = Where::current());
  Result<Texture> create_texture(const TextureDesc& desc, Where where = Where::current());
  Result<Group> create_group(const GroupDesc& desc, Where where = Where::current());
  Result<Pipeline> create_pipeline(const RenderPipelineDesc& desc, Where where = Where::current());
  Result<Pipeline> create_pipeline(const ComputePipelineDesc& desc, Where where = Where::current());

  /// What the driver has compiled so far, to be saved and given to DeviceDesc::pipeline_cache.
  Result<std::vector<std::byte>> pipeline_cache() const;

  /// Makes a resource whose data travels in the background, on a transfer queue where there is one.
  Result<Upload<Buffer>> upload_buffer(const BufferDesc& desc, Where where = Where::current());
  Result<Upload<Texture>> upload_texture(const TextureDesc& desc, Where where = Where::current());

  /// Overwrites part of a resource, after all that has been submitted and before the next submit. Up to the staging
  /// limit, any submit sees all of it or none; more goes in pieces, and another thread's submit may come between them.
  Result<> write(BufferSlice target, Bytes data, Where where = Where::current());
  Result<> write(TextureHandle target, const TextureRegion& region, Bytes data, Where where = Where::current());

  /// Changes a buffer's size, in flight or not. Its handle, its contents and the groups that name it carry on.
  /// Commands recorded before this see the contents as they are now, and none may write to it: that fails their submit.
  Result<> resize(BufferHandle buffer, std::uint64_t size, Where where = Where::current());

  /// Destroys a resource that its Owner has released.
  template <class Kind>
  void destroy(Handle<Kind> handle, Where where = Where::current()) {
    destroy_any(handle, where);
  }

  /// Calls `deleter` once the GPU has finished all that is submitted or being recorded, on whichever thread reclaims.
  void retire(Deleter deleter);

  /// Makes a surface without a window: its backbuffer is an ordinary texture.
  Result<Surface> create_surface(const SurfaceDesc& desc, Where where = Where::current());

  /// Waits until the GPU is less than F frames behind, reclaims, and acquires an image of the surface.
  Result<Frame> begin_frame(Surface& surface, Where where = Where::current());
  /// Begins a frame that has no backbuffer.
  Result<Frame> begin_frame(Where where = Where::current());
  /// Opens a recording outside the frame loop, for another thread or for one-off work.
  Result<Commands> begin_commands(std::string_view name = {}, Where where = Where::current());

  /// Sets F, from 1 to 4, from the next frame on.
  void set_frames_in_flight(std::uint32_t count, Where where = Where::current());
  /// F, the most frames of one surface that the GPU has at a time.
  [[nodiscard]] std::uint32_t frames_in_flight() const;

  /// Whether the GPU has finished a ticket's work. It never waits.
  [[nodiscard]] bool is_complete(Ticket ticket, Where where = Where::current());
  /// Waits for a ticket's work.
  Result<> wait(Ticket ticket, Where where = Where::current());
  /// Waits for all submitted work and all uploads, then reclaims.
  Result<> wait_idle();
  /// Frees all that is due, without waiting. Frames and allocations do this by themselves.
  void reclaim();
  /// Gives back cached textures, empty blocks and pools, and spare lists. Idle ones go by themselves after a while.
  void trim();

  /// Copies from the GPU in a submit of its own, and returns without waiting. See CopyPass::read.
  Result<Readback> read(BufferSlice source, std::uint64_t size = 0, Where where = Where::current());
  Result<Readback> read(TextureHandle source, const TextureRegion& region = {}, Where where = Where::current());

  /// Whether a handle names a live resource. A group dies with any resource that it names.
  template <class Kind>
  [[nodiscard]] bool is_alive(Handle<Kind> handle) const {
    return is_any_alive(handle);
  }
  /// A buffer's size in bytes.
  Result<std::uint64_t> size_of(BufferHandle buffer, Where where = Where::current()) const;
  /// A texture's format, size and the rest.
  Result<TextureShape> shape_of(TextureHandle texture, Where where = Where::current()) const;

  /// The adapter and its limits.
  [[nodiscard]] const DeviceInfo& info() const;
  /// Whether textures of a format can have a usage and a sample count.
  [[nodiscard]] bool supports(Format format, Usage usage, std::uint32_t samples = 1) const;
  /// Budgets, and bytes by category.
  [[nodiscard]] MemoryReport memory() const;
  /// The largest live buffers and textures, largest first. It visits all of them, so do not call it every frame.
  [[nodiscard]] std::vector<ResourceReport> largest_resources(std::size_t count) const;
  /// The native allocator's own account of its blocks, as JSON.
  [[nodiscard]] std::string allocator_json() const;
  /// The CPU times and counts of the last frame that was presented.
  [[nodiscard]] FrameReport last_frame() const;
  /// The GPU times of the first 64 passes of the last frame that was reclaimed. Needs DeviceDesc::time_passes.
  [[nodiscard]] std::vector<PassTime> pass_times() const;

 private:
  friend struct seam::Access;
  explicit Device(std::shared_ptr<detail::Core> core) : core_(std::move(core)) {}
  // Aborts with a sentence if this has been moved from, since there is then no callback to tell.
  [[nodiscard]] detail::Core& core() const;
  Result<Frame> begin_frame(const Surface* surface, Where where);
  void destroy_any(detail::AnyHandle handle, Where where);
  [[nodiscard]] bool is_any_alive(detail::AnyHandle handle) const;

  std::shared_ptr<detail::Core> core_;
};

}  // namespace fenceline
