// The seam between the engine and a graphics API. A backend translates, and holds no lifetime policy: checks,
// pooling, staging, budgets and the order of destruction are all written once, above it. Everything under
// <fenceline/seam/> is internal, and may change in any release.
#pragma once

#include <fenceline/render/device.hpp>
#include <fenceline/seam/command_list.hpp>
#include <fenceline/seam/queues.hpp>
#include <fenceline/seam/surface.hpp>
#include <memory>

namespace fenceline::seam {

struct Program;

/// Where a buffer lives.
enum class Memory : std::uint8_t {
  device,    ///< mapped exactly where DeviceInfo::direct_writes is set
  dynamic,   ///< mapped; the CPU writes it once and shaders read it
  staging,   ///< mapped and cached; the CPU writes it once and a copy reads it
  readback,  ///< mapped; a copy writes it and the CPU reads it
};

/// For Backend::create_buffer.
struct BufferRequest {
  std::string_view name{};
  Category category{};
  Memory memory{};
  std::uint64_t size = 0;
  std::uint64_t headroom = 0;  ///< how much of the driver's budget it must leave
  bool is_block = false;       ///< of a pool, which has slack of its own
};

/// For Backend::create_texture.
struct TextureRequest {
  TextureShape shape{};
  Category category{};
  bool shared_by_queues = false;  ///< otherwise only the graphics queue uses it
  std::uint64_t headroom = 0;     ///< how much of the driver's budget it must leave
};

/// What a device can do with a format that it supports.
struct FormatAbilities {
  bool filter = false;
  bool blend = false;
  bool generate_mips = false;
};

/// Lists to run in order, after all earlier submissions to their queue.
struct Submission {
  Queue queue{};
  std::span<CommandList* const> lists{};  ///< may be empty
  std::uint64_t value = 0;                ///< the queue's timeline reaches this when they have run; it may skip some
  SyncPoint after{};               ///< they wait for the other queues to reach this, all of which has been submitted
  Swapchain* swapchain = nullptr;  ///< whose acquired image they may use
  std::size_t lists_without_swapchain = 0;  ///< how many of the first do not
};

/// One device of a graphics API. Every member may be called from any thread, but submit from one at a time for each
/// queue, and Group::fill, Group::clear and free_idle_pools from one at a time in all. It outlives all that it makes.
class Backend : public Object {
 public:
  DeviceInfo info{};
  bool merges_draws = false;  ///< whether its lists, groups and pipelines are those of merging.hpp

  [[nodiscard]] virtual bool supports(Format format, Usage usage, std::uint32_t samples) const = 0;
  [[nodiscard]] virtual FormatAbilities abilities(Format format) const = 0;

  /// These two fail with ErrorCode::out_of_memory rather than exceed the driver's budget.
  virtual Result<std::unique_ptr<Buffer>> create_buffer(const BufferRequest& request) = 0;
  virtual Result<std::unique_ptr<Texture>> create_texture(const TextureRequest& request) = 0;
  virtual std::unique_ptr<Group> create_group() = 0;
  /// These two take the shaders from the program, and compile all that any draw or dispatch will need.
  virtual Result<std::unique_ptr<Pipeline>> create_pipeline(const RenderPipelineDesc& desc, const Program& program) = 0;
  virtual Result<std::unique_ptr<Pipeline>> create_pipeline(const ComputePipelineDesc& desc,
                                                            const Program& program) = 0;
  virtual Result<std::unique_ptr<CommandList>> create_command_list(Queue queue) = 0;

  /// What the driver has compiled. It is given back whole and unchanged, before the first pipeline, but perhaps to
  /// another device or driver.
  virtual Result<std::vector<std::byte>> save_pipeline_cache() { return std::vector<std::byte>(); }
  virtual void load_pipeline_cache(std::span<const std::byte> /*saved*/) {}

  /// Counts a round, and frees what groups are cut from, where that has been empty for more than `patience` of them.
  virtual void free_idle_pools(std::uint32_t /*patience*/) {}

  /// On failure nothing has been submitted, and the lists may be submitted again.
  virtual Result<> submit(const Submission& submission) = 0;
  /// The value that a queue's timeline has reached.
  virtual Result<std::uint64_t> completed(Queue queue) = 0;
  /// Waits until a queue's timeline reaches a value no higher than that of its last successful submit.
  virtual Result<> wait(Queue queue, std::uint64_t value) = 0;

  [[nodiscard]] virtual std::vector<HeapReport> heaps() = 0;
  [[nodiscard]] virtual std::string allocator_json() = 0;
};

/// Sends a message to DeviceDesc::on_message, or prints it. No exception comes out.
void report(const DeviceDesc& desc, const Message& message);

/// The index of the first adapter whose name holds `wanted`, in any case.
Result<std::size_t> match_adapter(std::span<const AdapterInfo> adapters, std::string_view wanted);

/// How a backend's public functions get in and out of the public types.
struct Access {
  static Result<Device> create_device(std::unique_ptr<Backend> backend, const DeviceDesc& desc);
  static Result<fenceline::Surface> create_surface(Device& device, std::unique_ptr<Surface> window,
                                                   const SurfaceDesc& desc, Where where);
  static Backend& backend(const Device& device);
  static Result<BufferAt> native(const Device& device, BufferHandle buffer, Where where);
  static Result<Texture*> native(const Device& device, TextureHandle texture, Where where);
  static Result<CommandList*> native(Commands& commands, Where where);
};

}  // namespace fenceline::seam
