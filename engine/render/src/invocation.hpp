// The checks that draws and dispatches share. They run for every one, so each is an inline test that takes no lock,
// with a cold function that says why it failed.
#pragma once

#include <cstring>

#include "checks.hpp"
#include "recording.hpp"

namespace fenceline::detail {

// What a command needs of a buffer. The alignment is a power of two.
struct BufferUse {
  Usage usage;
  std::uint32_t alignment;
  std::uint64_t size;
  std::string_view hint{};  // for when the size is wrong
};

// Finds the storage of a live buffer, and returns whether it allows a use.
[[gnu::always_inline]] inline bool look_up(Recording& recording, BufferSlice slice, const BufferUse& use,
                                           const Storage*& storage) {
  const BufferSlot* slot = recording.core.buffers.find(slice.buffer);
  if (slot == nullptr) [[unlikely]]
    return false;
  storage = slot->storage.load(std::memory_order_acquire);
  recording.note_transfer(slot->after_transfer);
  return has(slot->usage, use.usage) && (slice.offset & (use.alignment - 1)) == 0 &&
         fits(slice.offset, use.size, storage->size);
}

// The slot of a live handle whose bindings are those declared; or else null.
[[gnu::always_inline]] inline const GroupSlot* look_up(Recording& recording, GroupHandle group,
                                                       const seam::GroupLayout& declared) {
  const GroupSlot* slot = recording.core.groups.find(group);
  if (slot == nullptr || std::memcmp(&slot->layout, &declared, sizeof declared) != 0) [[unlikely]]
    return nullptr;
  recording.note_transfer(slot->after_transfer);
  return slot;
}

inline bool has_constants_for(const PipelineSlot& pipeline, Bytes constants) {
  return constants.size() >= pipeline.layout.constants_bytes;
}

[[gnu::cold]] Error explain_buffer(Recording& recording, BufferSlice slice, const BufferUse& use,
                                   const Storage* storage, const Call& call);
[[gnu::cold]] Error explain_group(Recording& recording, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                                  const Call& call);
[[gnu::cold]] Error explain_constants(Recording& recording, PipelineHandle pipeline, std::size_t given,
                                      const Call& call);

// Fails if a buffer is smaller than its block, or a storage texture has another format than its image.
Result<> check_details(Recording& recording, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                       const seam::BindingDetails& given, const Call& call);
// Fails if a group names what the open render pass draws to.
Result<> check_no_feedback(Recording& recording, GroupHandle group, const Call& call);
// Fails if the groups sample a mip that the pipeline may write through them.
Result<> check_no_mip_is_sampled_and_stored(Recording& recording, const PipelineSlot& pipeline, const Groups& groups,
                                            const Call& call);
// Notes the buffers that the pipeline may write through its groups.
void note_writes(Recording& recording, const PipelineSlot& pipeline, const Groups& groups, std::uint64_t resize_count);

[[gnu::always_inline]] inline Result<> resolve_buffer(Recording& recording, BufferSlice slice, const BufferUse& use,
                                                      seam::BufferAt& resolved, const Call& call) {
  const Storage* storage = nullptr;
  if (!look_up(recording, slice, use, storage)) [[unlikely]]
    return explain_buffer(recording, slice, use, storage, call);
  resolved = storage->plus(slice.offset);
  return {};
}

// Finds the groups and constants that a pipeline declares. `Command` is a Draw or a Dispatch.
template <class Command>
[[gnu::always_inline]] inline Result<> resolve_inputs(Recording& recording, const Command& command,
                                                      const PipelineSlot& pipeline, seam::Invocation& resolved,
                                                      const Call& call) {
  const std::uint64_t resize_count = pipeline.writes ? recording.core.resize_count.load(std::memory_order_acquire) : 0;
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    const seam::GroupLayout& declared = pipeline.layout.groups[set];
    resolved.groups[set] = nullptr;
    if (declared[0].type == BindingType::none) continue;
    const GroupHandle handle = command.groups[set];
    const GroupSlot* group = look_up(recording, handle, declared);
    const seam::Group* native = group != nullptr ? group->native.load(std::memory_order_acquire) : nullptr;
    if (native == nullptr) [[unlikely]]
      return explain_group(recording, command.pipeline, set, handle, call);
    if (pipeline.has_details[set])
      FENCELINE_TRY(check_details(recording, command.pipeline, set, handle, native->details, call));
    if (group->names_targets) FENCELINE_TRY(check_no_feedback(recording, handle, call));
    resolved.groups[set] = native;
  }
  if (!has_constants_for(pipeline, command.constants)) [[unlikely]]
    return explain_constants(recording, command.pipeline, command.constants.size(), call);
  if (pipeline.writes_textures)
    FENCELINE_TRY(check_no_mip_is_sampled_and_stored(recording, pipeline, command.groups, call));
  if (pipeline.writes) note_writes(recording, pipeline, command.groups, resize_count);
  resolved.pipeline = pipeline.native.get();
  resolved.constants = command.constants.data();
  return {};
}

}  // namespace fenceline::detail
