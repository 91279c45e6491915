// The state of a Device. Each part of it is worked on by the file that its comment names.
//
// One mutex guards it all, and is never held across a native call that allocates, submits or waits, nor across a
// callback that may use the device. A function that needs it takes a Lock&, and says so if it may let go for a while.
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
#include "mutex.hpp"
#include "slots.hpp"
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
  std::unique_ptr<seam::CommandList> list;
};

// One GPU queue: its timeline (queues.cpp) and its uploads (uploads.cpp).
struct Queue {
  std::uint64_t next_value = 1;
  std::atomic<std::uint64_t> submitted = 0;
  std::atomic<std::uint64_t> completed = 0;  // as far as is known

  BufferPool staging{seam::Memory::staging, Category::transient};
  std::unique_ptr<UploadSet> pending;
  bool pending_since_last_frame = false;
  bool has_unsent = false;  // whether `outgoing` holds any
  Fifo<std::unique_ptr<UploadSet>, 16> in_flight;
  std::vector<std::unique_ptr<UploadSet>> spare;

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

// What has happened since the last round of reclaiming.
struct Activity {
  std::size_t created = 0;
  std::size_t retired = 0;
  std::uint64_t retired_bytes = 0;
};

struct Core : std::enable_shared_from_this<Core> {
  Core(std::unique_ptr<seam::Backend> device_backend, DeviceDesc device_desc, std::uint16_t tag);
  ~Core();

  std::unique_ptr<seam::Backend> backend;
  const DeviceDesc desc;
  const DeviceInfo info;
  std::atomic<bool> lost = false;
  std::atomic<std::uint64_t> resize_count = 0;

  // registry.hpp
  Pool<BufferSlot, BufferKind> buffers;
  Pool<TextureSlot, TextureKind> textures;
  Pool<GroupSlot, GroupKind> groups;
  Pool<PipelineSlot, PipelineKind> pipelines;
  alignas(64) Mutex mutex;
  std::size_t owner_count = 0;

  // reclaim.cpp
  DeletionQueue<Retired, seam::queue_count> deletions;
  Activity activity;
  std::uint64_t frame_of_last_overdue = 0;
  std::chrono::steady_clock::time_point last_ageing;

  // memory.cpp
  std::array<std::uint64_t, category_names.size()> category_bytes{};
  std::uint64_t padding_bytes = 0;
  std::uint64_t retired_bytes = 0;
  std::atomic<std::uint64_t> allocated_bytes = 0;
  BufferPool mesh_pool{seam::Memory::device, Category::mesh};
  BufferPool uniform_pool{seam::Memory::device, Category::uniform};
  BufferPool dynamic_pool{seam::Memory::dynamic, Category::transient};
  BufferPool readback_pool{seam::Memory::readback, Category::transient};
  TextureCache texture_cache;
  DirectWrites direct_writes;
  std::vector<std::thread::id> in_pressure_callback;

  // queues.cpp, uploads.cpp
  std::array<Queue, seam::queue_count> queues;
  Fifo<TextureHandle> awaited_mips;  // background textures, in the order of their data

  // buffers.cpp; kept so that a resize does not allocate
  std::vector<std::unique_ptr<Storage>> spare_storages;
  std::string spare_name;

  // groups.cpp
  std::vector<std::pair<GroupSlot*, seam::Group*>> rebuilt_groups;
  std::vector<std::unique_ptr<seam::Group>> spare_groups;
  std::vector<seam::Binding> resolved_bindings;  // of the group being made

  // recording.cpp
  std::vector<std::unique_ptr<Recording>> recordings;
  std::vector<Recording*> spare_recordings;

  // frames.cpp, surfaces.cpp
  std::uint32_t frames_in_flight;
  std::uint64_t frame_count = 0;
  std::uint64_t frames_shown = 0;
  FrameSlots frame_slots;  // of frames without a surface
  FrameReport last_frame;
  std::vector<PassTime> pass_times;
  std::vector<SurfaceState*> surfaces;
  std::atomic<std::uint64_t> swapchain_bytes = 0;

  // device.cpp
  bool closing = false;
  bool shut_down = false;
  std::shared_ptr<Core> kept_for_owners;  // set while owners outlive the Device

  // Finishes the writes to GPU memory that have been put off: before a submit, and before anything is freed.
  void publish_writes(Lock&) {
    direct_writes.flush();
    backend->publish_groups();
  }
  [[nodiscard]] std::array<BufferPool*, 6> pools() {
    return {&mesh_pool, &uniform_pool, &dynamic_pool, &readback_pool, &queues[0].staging, &queues[1].staging};
  }
};

}  // namespace fenceline::detail
