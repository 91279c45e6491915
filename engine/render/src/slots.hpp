// What the pools hold for each resource. Recording threads read the first paragraph of each without a lock: those are
// atomic, or fixed from creation until reclaim, and no reclaim happens under an open recording.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "buffer_pool.hpp"
#include "mip_filter.hpp"

namespace fenceline::detail {

// What messages say about a resource.
struct Provenance {
  std::string name;
  Where created;
  Where destroyed;
  std::uint64_t destroyed_in_frame = 0;
  std::uint32_t generation = 0;
};

// A slot's last two occupants, so that a stale handle can be explained after its slot has been taken again.
struct History {
  std::array<Provenance, 2> occupants;

  template <class Kind>
  Provenance& of(Handle<Kind> handle) {
    return occupants[handle.generation() % 2];
  }
};

// An entry in a resource's list of the groups that name it.
struct GroupLink {
  GroupHandle group;
  GroupLink* next = nullptr;
  GroupLink** from = nullptr;  // the pointer that leads here
};

// What Readback waits for: a value on the graphics timeline, or one of these.
inline constexpr std::uint64_t not_yet_submitted = 0;
inline constexpr std::uint64_t never_submitted = UINT64_MAX;

struct BufferSlot {
  std::atomic<const Storage*> storage;  // first_storage, until a resize
  std::uint64_t after_transfer = 0;     // the transfer queue's value at which its first data is in place
  Usage usage{};
  bool transient = false;
  std::uint32_t alignment = 0;
  Storage first_storage;

  GroupLink* groups = nullptr;
  std::uint64_t last_resize = 0;  // Core::resize_count just after it
  std::uint64_t arrival = not_yet_submitted;
  History history;
};

struct MipBuffer {
  MipFilter filter;
  BufferHandle buffer;
  GroupHandle group;
};

// See mips.hpp.
struct MipWork {
  std::shared_ptr<MipBuffer> shared;
  Storage scratch{};
};

struct TextureSlot {
  seam::Texture* native = nullptr;
  std::uint64_t after_transfer = 0;
  bool backbuffer = false;                                  // then `native` is the surface's
  std::optional<std::weak_ptr<seam::Swapchain>> swapchain;  // of a window's backbuffer

  bool on_both_queues = false;
  bool at_rest = false;  // false for a new native texture, until a batch names it
  bool awaits_mips = false;
  MipWork mip_work;              // for those mips, if its sides are odd
  std::uint64_t named_in = 0;    // the serial of the last upload set whose first writes name it,
  std::uint64_t written_in = 0;  // and of the last that writes to it
  GroupLink* groups = nullptr;
  History history;
};

inline constexpr std::uint32_t no_table_entry = UINT32_MAX;

struct GroupSlot {
  std::atomic<seam::Group*> native;        // null once it, or a resource that it names, has been destroyed
  std::atomic<std::uint32_t> table_entry;  // no_table_entry unless it is alive, has one, and names no target
  std::uint64_t after_transfer = 0;
  seam::GroupLayout layout{};
  bool names_targets = false;
  std::vector<Binding> bindings;

  std::vector<GroupLink> links;  // one for each binding
  bool transient = false;
  std::string_view lost_kind;
  Provenance lost;  // the resource whose end killed it
  History history;
};

// The formats and sample count that a pipeline and a pass must agree on.
struct TargetLayout {
  std::array<Format, max_color_targets> color{};
  Format depth{};
  std::uint8_t samples = 1;
  friend bool operator==(const TargetLayout&, const TargetLayout&) = default;
};

struct StreamLayout {
  seam::ElementSize stride;
  std::uint32_t used_bytes = 0;  // of one element
  bool per_instance = false;
};

struct PipelineSlot {
  std::unique_ptr<seam::Pipeline> native;
  std::atomic<bool> destroyed;
  bool compute = false;
  std::uint32_t set_count = 0;  // up to the last that it declares
  bool writes = false;
  bool writes_textures = false;
  std::array<bool, max_groups> has_details{};
  std::uint32_t stream_count = 0;
  std::array<StreamLayout, max_vertex_streams> streams{};
  seam::PipelineLayout layout{};
  TargetLayout targets{};

  History history;
};

}  // namespace fenceline::detail
