// The checks that draws and dispatches share. They run for every one, so the passing case is inline and takes no lock,
// and each way to fail is a cold function. All return false, or null, once they have failed the recording.
#pragma once

#include <cstring>

#include "checks.hpp"
#include "recording.hpp"

namespace fenceline::detail {

[[gnu::cold]] bool fail_group(Recording& recording, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                              const Call& call);
[[gnu::cold]] bool fail_constants(Recording& recording, PipelineHandle pipeline, std::size_t given, const Call& call);
[[gnu::cold]] bool fail_buffer(Recording& recording, BufferSlice slice, const Storage& storage, Usage usage,
                               std::uint32_t alignment, std::uint64_t size, const Call& call);

// Fails if a buffer is smaller than its block, or a storage texture has another format than its image.
bool check_details(Recording& recording, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                   const seam::BindingDetails& given, const Call& call);
// Fails if a group names what the open render pass draws to.
bool check_no_feedback(Recording& recording, GroupHandle group, const Call& call);
// Notes the buffers that the pipeline may write through its groups.
void note_writes(Recording& recording, const PipelineSlot& pipeline, const Groups& groups, std::uint64_t resize_count);

// Finds `size` bytes of a buffer that is used in some way. The alignment is a power of two.
[[gnu::always_inline]] inline bool resolve_buffer(Recording& recording, BufferSlice slice, Usage usage,
                                                  std::uint32_t alignment, std::uint64_t size, seam::BufferAt& resolved,
                                                  const Call& call) {
  const BufferSlot* slot = recording.find(slice.buffer, call);
  if (slot == nullptr) return false;
  const Storage& storage = *slot->storage.load(std::memory_order_acquire);
  if (!has(slot->usage, usage) || (slice.offset & (alignment - 1)) != 0 || !fits(slice.offset, size, storage.size))
      [[unlikely]] {
    return fail_buffer(recording, slice, storage, usage, alignment, size, call);
  }
  resolved = storage.plus(slice.offset);
  return true;
}

// Finds the groups and constants that a pipeline declares. `Command` is a Draw or a Dispatch.
template <class Command>
[[gnu::always_inline]] inline bool resolve_inputs(Recording& recording, const Command& command,
                                                  const PipelineSlot& pipeline, seam::Invocation& resolved,
                                                  const Call& call) {
  const std::uint64_t resize_count = pipeline.writes ? recording.core.resize_count.load(std::memory_order_acquire) : 0;
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    const seam::GroupLayout& declared = pipeline.layout.groups[set];
    resolved.groups[set] = nullptr;
    if (declared[0].type == BindingType::none) continue;
    const GroupHandle handle = command.groups[set];
    const GroupSlot* group = recording.core.groups.find(handle);
    const seam::Group* native = group != nullptr ? group->native.load(std::memory_order_acquire) : nullptr;
    if (native == nullptr || std::memcmp(&group->layout, &declared, sizeof declared) != 0) [[unlikely]] {
      return fail_group(recording, command.pipeline, set, handle, call);
    }
    if (pipeline.has_details[set] && !check_details(recording, command.pipeline, set, handle, native->details, call))
      return false;
    if (group->names_targets && !check_no_feedback(recording, handle, call)) return false;
    recording.note_transfer(group->after_transfer);
    resolved.groups[set] = native;
  }
  if (command.constants.size() < pipeline.layout.constants_bytes) [[unlikely]] {
    return fail_constants(recording, command.pipeline, command.constants.size(), call);
  }
  if (pipeline.writes) note_writes(recording, pipeline, command.groups, resize_count);
  resolved.pipeline = pipeline.native.get();
  resolved.constants = command.constants.data();
  return true;
}

}  // namespace fenceline::detail
