// The state of a Device. Each part of it is worked on by the file that its comment names.
//
// One mutex guards it all, and is never held across a call to the backend or to a callback. A function that needs it
// takes a Lock&, and says so if it may let go for a while.
// Draws take no lock: see slots.hpp.
#pragma once

#include <atomic>
#include <fenceline/lifetime.hpp>
#include <fenceline/seam/backend.hpp>
#include <fenceline/seam/text.hpp>
#include <mutex>
#include <thread>
#include <variant>

#include "copy_queue.hpp"
#include "direct_writes.hpp"
#include "frame_reserve.hpp"
#include "gate.hpp"
#include "slots.hpp"
#include "spares.hpp"
#include "texture_cache.hpp"

namespace fenceline::detail {

using seam::text;

// Storage without a handle: replaced by a resize, or the scratch of a recording.
struct OldStorage {
  const Storage* storage;
  bool on_heap;
};

// What the deletion queue holds.
using Retired = std::variant<BufferHandle, TextureHandle, GroupHandle, PipelineHandle, OldStorage, seam::Group*,
                             Recording*, Deleter*>;

// Uploads that are submitted together. While they wait for that, they count as an open recording.
struct UploadSet {
  RecordingId recording{};
  CopyBatch first_writes;  // to new resources, so they depend on nothing
  CopyQueue later_writes;
  std::vector<Storage> staging;
  std::uint64_t staged_bytes = 0;
  Storage shared_staging;  // what is left of the range that small pieces are cut from
  std::uint64_t after_transfer = 0;
  std::uint64_t value = 0;  // once it has been submitted
  std::vector<MipWork> mip_work;
  std::unique_ptr<seam::CommandList> list;
  HighWater high_water;
};

// One GPU queue: its timeline (queues.cpp) and its uploads (uploads.cpp).
struct Queue {
  std::uint64_t next_value = 1;
  std::atomic<std::uint64_t> submitted = 0;
  std::atomic<std::uint64_t> completed = 0;  // as far as is known

  std::uint64_t staged_bytes = 0;   // in its sets, or being filled for one
  std::uint64_t filling_bytes = 0;  // the second of those
  std::unique_ptr<UploadSet> pending;
  bool pending_since_last_frame = false;
  bool has_unsent = false;  // whether `outgoing` holds any
  Fifo<std::unique_ptr<UploadSet>, 16> in_flight;
  Spares<UploadSet> spare;

  std::mutex submitting;  // guards the rest; taken before Core::mutex, and the graphics queue's before the other's
  std::vector<std::unique_ptr<UploadSet>> outgoing;  // more than one only after a failed submit
  std::vector<seam::CommandList*> lists;
  std::uint64_t waited_for_transfer = 0;
};

// The timeline values of the last frames of one surface: frame N waits for that of frame N - F.
struct FrameSlots {
  std::array<std::uint64_t, max_frames_in_flight> values{};
  std::uint64_t count = 0;

  [[nodiscard]] std::uint64_t fence(std::uint32_t frames_in_flight) const {
    return values[(count - frames_in_flight) % values.size()];
  }
  void push(std::uint64_t value) { values[count++ % values.size()] = value; }
};

struct RebuiltGroup {
  GroupHandle handle;
  std::size_t binding_count = 0;
  seam::Group* native = nullptr;
};

// What has happened since the last round of reclaiming.
struct Activity {
  std::size_t created = 0;
  std::size_t retired = 0;
  std::uint64_t retired_bytes = 0;
};

struct Core : std::enable_shared_from_this<Core> {
  Core(std::unique_ptr<seam::Backend> device_backend, DeviceDesc device_desc);
  ~Core();

  std::unique_ptr<seam::Backend> backend;
  const DeviceDesc desc;
  const DeviceInfo info;
  const std::uint64_t identity;  // in tickets, and in part in handles
  std::atomic<bool> lost = false;
  std::atomic<std::uint64_t> resize_count = 0;

  // registry.hpp
  Pool<BufferSlot, BufferKind> buffers;
  Pool<TextureSlot, TextureKind> textures;
  Pool<GroupSlot, GroupKind> groups;
  Pool<PipelineSlot, PipelineKind> pipelines;
  alignas(64) Mutex mutex;
  Gate gate;
  std::size_t owner_count = 0;
  std::uint64_t destroy_count = 0;

  // reclaim.cpp
  DeletionQueue<Retired, seam::queue_count> deletions;
  Activity activity;
  std::uint64_t unpaced_bytes = 0;  // retired since a frame was presented, or the GPU's lag was looked at
  bool presented_since_overdue = false;
  std::chrono::steady_clock::time_point last_ageing;

  // memory.cpp
  std::array<std::uint64_t, category_names.size()> category_bytes{};
  std::uint64_t padding_bytes = 0;
  std::uint64_t retired_bytes = 0;
  std::atomic<std::uint64_t> allocated_bytes = 0;
  std::atomic<std::uint64_t> transient_bytes = 0;  // the part of those that is in Category::transient
  FrameReserve frame_reserve;
  BufferPool mesh_pool{seam::Memory::device, Category::mesh};
  BufferPool uniform_pool{seam::Memory::device, Category::uniform};
  BufferPool dynamic_pool{seam::Memory::dynamic, Category::transient};
  BufferPool readback_pool{seam::Memory::readback, Category::transient};
  BufferPool staging_pool{seam::Memory::staging, Category::transient};
  BufferPool work_pool{seam::Memory::device, Category::transient};
  TextureCache texture_cache;
  DirectWrites direct_writes;
  std::vector<std::thread::id> in_pressure_callback;

  // queues.cpp, uploads.cpp
  std::array<Queue, seam::queue_count> queues;
  Fifo<TextureHandle> awaited_mips;  // background textures, in the order of their data

  // staging.cpp
  bool making_staging_room = false;
  std::condition_variable_any staging_changed;

  // mips.cpp
  std::unique_ptr<seam::Pipeline> mip_pipeline;
  std::weak_ptr<MipBuffer> mip_buffer;

  // buffers.cpp; kept so that a resize does not allocate
  Spares<Storage> spare_storages;
  std::string spare_name;

  // groups.cpp
  Spares<seam::Group> spare_groups;
  Mutex filling;  // one thread at a time fills or clears native groups; taken before `mutex`, and guards the next two
  std::vector<seam::Binding> resolved_bindings;
  std::vector<RebuiltGroup> rebuilt_groups;

  // recording.cpp
  std::vector<Recording*> open_recordings;
  Spares<Recording> spare_recordings;

  // frames.cpp, surfaces.cpp
  std::uint32_t frames_in_flight;
  std::uint64_t frame_count = 0;
  std::uint64_t frames_shown = 0;
  FrameSlots frame_slots;  // of frames without a surface
  FrameReport last_frame;
  std::vector<PassTime> pass_times;
  std::vector<SurfaceState*> surfaces;
  std::condition_variable_any surface_closed;
  std::atomic<std::uint64_t> swapchain_bytes = 0;

  // device.cpp
  bool leaks_destroyed = false;
  bool shut_down = false;
  std::shared_ptr<Core> kept_for_owners;  // set while owners outlive the Device

  [[nodiscard]] std::array<BufferPool*, 6> pools() {
    return {&mesh_pool, &uniform_pool, &dynamic_pool, &readback_pool, &staging_pool, &work_pool};
  }
  [[nodiscard]] Ticket ticket(seam::Queue queue, std::uint64_t value) const { return {queue, value, identity}; }
};

}  // namespace fenceline::detail
