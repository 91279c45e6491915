#include "record/input_checks.hpp"

#include <algorithm>

#include "resources/checks.hpp"
#include "shader/declarations.hpp"

namespace fenceline::detail {
namespace {

bool holds(MipRange mips, std::uint32_t mip) { return mip >= mips.first && mip < mips.first + mips.count; }

std::string describe_mips(Resources& resources, GroupHandle group, const Binding& binding) {
  return text(resources.describe(group), " names mips ", binding.mips.first, " to ",
              binding.mips.first + binding.mips.count - 1, " of ", resources.describe(binding.texture));
}

Result<> check_not_sampled(Resources& resources, const Groups& groups, const Forms& forms, const Binding& stored,
                           const Call& call) {
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    if (forms[set] == nullptr) continue;
    for (const auto& [binding, _] : forms[set]->watched) {
      if (binding->type != BindingType::sampled_texture || binding->texture != stored.texture ||
          !holds(binding->mips, stored.mips.first))
        continue;
      return misuse(call, describe_mips(resources, groups[set], *binding), " to be sampled, but mip ",
                    stored.mips.first, " is also written as an image; give sampled() the other mips alone");
    }
  }
  return {};
}

}  // namespace

Error explain_buffer(Uses& uses, BufferSlice slice, const BufferUse& use, const Storage* storage, const Call& call) {
  Resources& resources = uses.resources();
  if (storage == nullptr) return uses.explain_unusable(slice.buffer, call);
  FENCELINE_TRY(check_usage(resources, call, slice.buffer, resources.at(slice.buffer).usage, use.usage));
  FENCELINE_TRY(check_alignment(resources, call, slice, use.alignment));
  return check_range(resources, call, slice.buffer, *storage, slice.offset, use.size, use.hint).error();
}

Result<const GroupForm*> add_form(Stream& stream, const FormRequest& request, const Call& call) {
  Uses& uses = stream.uses;
  const FormLayout& layout = *request.form.sets[request.set];
  if (!request.group) {
    return misuse(call, uses.resources().describe(request.pipeline), " declares ", describe(layout.declarations),
                  " in set ", request.set, ", but no group is given for it");
  }
  if (uses.look_up(request.group) == nullptr) return uses.explain_unusable(request.group, call);
  GroupBuilder& groups = stream.services.groups;
  Lock lock(stream.services.context.mutex());
  return layout.in_record ? groups.try_add_form(lock, request, call) : groups.add_form(lock, request, call);
}

Error explain_constants(Resources& resources, PipelineHandle pipeline, std::size_t given, const Call& call) {
  return misuse(call, resources.describe(pipeline), " declares ", resources.at(pipeline).facts.constants_bytes,
                " bytes of constants, but ", given,
                " are given; in std430, a vec3 or a vec4 starts at a multiple of 16");
}

void note_read(Stream& stream, const Storage& storage, std::uint64_t offset, Usage usage, std::uint64_t size) {
  stream.lists.open()->note(usage == Usage::indirect
                                ? seam::Use::of(storage.at, offset, size, seam::phase::indirect, false)
                                : seam::Use::of(storage.at, offset, storage.size - offset, seam::phase::vertex, false));
}

Result<> check_watched(Stream& stream, const Groups& groups, const Forms& forms,
                       std::span<const seam::Subresource> targets, std::uint64_t resize_count, const Call& call) {
  Uses& uses = stream.uses;
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    if (forms[set] == nullptr || forms[set]->watched.empty()) continue;

    for (const auto& [binding, use] : forms[set]->watched) {
      stream.lists.open()->note(use);
      if (binding->type == BindingType::storage_buffer || binding->type == BindingType::uniform_buffer) {
        if (use.writes) uses.note_write(binding->buffer.buffer, resize_count);
        continue;
      }
      for (const seam::Subresource& target : targets) {
        if (target.texture != use.object || !holds(binding->mips, target.mip)) continue;
        return misuse(call, describe_mips(uses.resources(), groups[set], *binding),
                      ", which this pass draws to; draw to another texture or mip");
      }
      if (use.writes) FENCELINE_TRY(check_not_sampled(uses.resources(), groups, forms, *binding, call));
    }
    if (!targets.empty()) uses.note_checked(*forms[set]);
  }
  return {};
}

}  // namespace fenceline::detail
