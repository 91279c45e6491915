// The checks that draws and dispatches share. They run for every one, so each is an inline test that takes no lock,
// with a cold function that says why it failed.
#pragma once

#include "record/stream.hpp"

namespace fenceline::detail {

// What a command needs of a buffer. The alignment is a power of two.
struct BufferUse {
  Usage usage;
  std::uint32_t alignment;
  std::uint64_t size;
  std::string_view hint{};  // for when the size is wrong
};

// Finds the storage of a live buffer, and returns whether it allows a use.
[[gnu::always_inline]] inline bool look_up(Uses& uses, BufferSlice slice, const BufferUse& use,
                                           const Storage*& storage) {
  const Shared<BufferKind>* buffer = uses.look_up(slice.buffer);
  if (buffer == nullptr) [[unlikely]]
    return false;
  storage = &buffer->current();
  return has(buffer->usage, use.usage) && (slice.offset & (use.alignment - 1)) == 0 &&
         fits(slice.offset, use.size, storage->size);
}

// A live handle's group, if its bindings are those declared; or else null.
[[gnu::always_inline]] inline const Shared<GroupKind>* look_up(Uses& uses, GroupHandle handle,
                                                               const seam::GroupLayout& declared) {
  const Shared<GroupKind>* group = uses.look_up(handle);
  return group != nullptr && same_bytes(group->layout, declared) ? group : nullptr;
}

inline bool has_constants_for(const PipelineFacts& pipeline, Bytes constants) {
  return constants.size() >= pipeline.layout.constants_bytes;
}

[[gnu::cold]] Error explain_buffer(Uses& uses, BufferSlice slice, const BufferUse& use, const Storage* storage,
                                   const Call& call);
[[gnu::cold]] Error explain_group(Uses& uses, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                                  const Call& call);
[[gnu::cold]] Error explain_constants(Resources& resources, PipelineHandle pipeline, std::size_t given,
                                      const Call& call);

// Fails if a buffer is smaller than its block, or a storage texture has another format than its image.
Result<> check_details(Resources& resources, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                       const seam::BindingDetails& given, const Call& call);
// Fails if a group names what the pass draws to.
Result<> check_no_feedback(Resources& resources, GroupHandle group, std::span<const seam::Subresource> targets,
                           const Call& call);
// Fails if the groups sample a mip that the pipeline may write through them.
Result<> check_no_mip_is_sampled_and_stored(Resources& resources, const PipelineFacts& pipeline, const Groups& groups,
                                            const Call& call);
// Notes the buffers that the pipeline may write through its groups.
void note_writes(Uses& uses, const PipelineFacts& pipeline, const Groups& groups, std::uint64_t resize_count);

[[gnu::always_inline]] inline Result<> resolve_buffer(Uses& uses, BufferSlice slice, const BufferUse& use,
                                                      seam::BufferAt& resolved, const Call& call) {
  const Storage* storage = nullptr;
  if (!look_up(uses, slice, use, storage)) [[unlikely]]
    return explain_buffer(uses, slice, use, storage, call);
  resolved = storage->plus(slice.offset);
  return {};
}

// Finds the groups and constants that a pipeline declares. `Command` is a Draw or a Dispatch.
template <class Command>
[[gnu::always_inline]] inline Result<> resolve_inputs(Stream& stream, const Command& command,
                                                      const PipelineFacts& pipeline,
                                                      std::span<const seam::Subresource> targets,
                                                      seam::Invocation& resolved, const Call& call) {
  Uses& uses = stream.uses;
  const std::uint64_t resize_count = pipeline.writes ? stream.services.buffers.resize_count() : 0;
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    resolved.groups[set] = nullptr;
    if (!pipeline.declares(set)) continue;
    const GroupHandle handle = command.groups[set];
    const Shared<GroupKind>* group = look_up(uses, handle, pipeline.layout.groups[set]);
    const NativeGroup* native = group != nullptr ? group->native.load(std::memory_order_acquire) : nullptr;
    if (native == nullptr) [[unlikely]]
      return explain_group(uses, command.pipeline, set, handle, call);
    if (pipeline.has_details[set])
      FENCELINE_TRY(check_details(uses.resources(), command.pipeline, set, handle, native->details, call));
    if (group->names_targets) FENCELINE_TRY(check_no_feedback(uses.resources(), handle, targets, call));
    resolved.groups[set] = native->native.get();
  }
  if (!has_constants_for(pipeline, command.constants)) [[unlikely]]
    return explain_constants(uses.resources(), command.pipeline, command.constants.size(), call);
  if (pipeline.writes_textures)
    FENCELINE_TRY(check_no_mip_is_sampled_and_stored(uses.resources(), pipeline, command.groups, call));
  if (pipeline.writes) note_writes(uses, pipeline, command.groups, resize_count);
  resolved.pipeline = pipeline.native;
  resolved.constants = command.constants.data();
  return {};
}

}  // namespace fenceline::detail
