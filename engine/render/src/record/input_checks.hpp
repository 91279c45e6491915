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

inline bool lies_well(BufferSlice slice, const BufferUse& use, std::uint64_t buffer_bytes) {
  return (slice.offset & (use.alignment - 1)) == 0 && fits(slice.offset, use.size, buffer_bytes);
}

// Tells the list of a read from a buffer that shaders can write. Only an indirect buffer's range is known.
[[gnu::noinline]] void note_read(Stream& stream, const Storage& storage, std::uint64_t offset, Usage usage,
                                 std::uint64_t size);

// Finds the storage of a live buffer, and returns whether it allows a use.
[[gnu::always_inline]] inline bool look_up(Stream& stream, BufferSlice slice, const BufferUse& use,
                                           const Storage*& storage) {
  const Shared<BufferKind>* buffer = stream.uses.look_up(slice.buffer);
  if (buffer == nullptr) [[unlikely]]
    return false;
  storage = &buffer->current();
  if (has(buffer->usage, Usage::storage)) [[unlikely]]
    note_read(stream, *storage, slice.offset, use.usage, use.size);
  return has(buffer->usage, use.usage) && lies_well(slice, use, storage->size);
}

// The form of a live group, if it has been found to fit the layout and is still whole; or else null.
[[gnu::always_inline]] inline const GroupForm* look_up(Uses& uses, GroupHandle handle, const FormLayout* layout,
                                                       const seam::Slides*& slides) {
  const Shared<GroupKind>* group = uses.look_up(handle, slides);
  return group != nullptr ? group->form_for(layout) : nullptr;
}

[[gnu::always_inline]] inline bool needs_watching(const Uses& uses, const GroupForm& form,
                                                  const PipelineFacts& pipeline) {
  return !form.watched.empty() && (pipeline.compute || pipeline.writes || !uses.is_checked(form));
}

inline bool has_constants_for(const PipelineFacts& pipeline, Bytes constants) {
  return constants.size() >= pipeline.constants_bytes;
}

[[gnu::cold]] Error explain_buffer(Uses& uses, BufferSlice slice, const BufferUse& use, const Storage* storage,
                                   const Call& call);
[[gnu::cold]] Error explain_constants(Resources& resources, PipelineHandle pipeline, std::size_t given,
                                      const Call& call);

// The forms of a command's groups; null for the sets that its pipeline does not use.
using Forms = std::array<const GroupForm*, max_groups>;

// Checks a group against a set for the first time, and makes its form. It takes the lock. A merged form may fail where
// the one as written would not.
Result<const GroupForm*> add_form(Stream& stream, const FormRequest& request, const Call& call);

// Fails if the groups name what the pass draws to, or sample a mip that is written through them. Notes what they use.
Result<> check_watched(Stream& stream, const Groups& groups, const Forms& forms,
                       std::span<const seam::Subresource> targets, std::uint64_t resize_count, const Call& call);

[[gnu::always_inline]] inline Result<> resolve_buffer(Stream& stream, BufferSlice slice, const BufferUse& use,
                                                      seam::BufferAt& resolved, const Storage*& storage,
                                                      const Call& call) {
  storage = nullptr;
  if (!look_up(stream, slice, use, storage)) [[unlikely]]
    return explain_buffer(stream.uses, slice, use, storage, call);
  resolved = storage->plus(slice.offset);
  return {};
}

template <class Form>
[[gnu::always_inline]] inline void give(seam::Invocation& resolved, std::uint32_t set, const Form& form,
                                        const seam::Slides* slides) {
  resolved.groups[set] = &*form.native;
  resolved.slides[set] = slides != nullptr ? form.ranks.pick(*slides) : seam::Slides{};
}

// Finds the groups and constants that a form of a pipeline uses. `Command` is a Draw or a Dispatch.
template <class Command>
[[gnu::always_inline]] inline Result<> resolve_inputs(Stream& stream, const Command& command,
                                                      const PipelineFacts& pipeline, const PipelineForm& form,
                                                      std::span<const seam::Subresource> targets, Forms& forms,
                                                      seam::Invocation& resolved, const Call& call) {
  Uses& uses = stream.uses;
  const std::uint64_t resize_count = pipeline.writes ? stream.services.buffers.resize_count() : 0;
  bool watched = false;
  forms = {};

  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    if (form.sets[set] == nullptr) continue;
    const seam::Slides* slides = nullptr;
    const GroupForm* group = look_up(uses, command.groups[set], form.sets[set], slides);
    if (group == nullptr) [[unlikely]] {
      const auto added =
          add_form(stream, {command.groups[set], command.pipeline, form, set, stream.lists.open()}, call);
      FENCELINE_TRY(added);
      group = *added;
    }
    forms[set] = group;
    give(resolved, set, *group, slides);
    watched |= needs_watching(uses, *group, pipeline);
  }
  if (!has_constants_for(pipeline, command.constants)) [[unlikely]]
    return explain_constants(uses.resources(), command.pipeline, command.constants.size(), call);
  if (watched) FENCELINE_TRY(check_watched(stream, command.groups, forms, targets, resize_count, call));
  resolved.pipeline = form.native;
  resolved.constants = command.constants.data();
  return {};
}

}  // namespace fenceline::detail
