#include "invocation.hpp"

#include <algorithm>

#include "reflection.hpp"

namespace fenceline::detail {
namespace {

bool holds(MipRange mips, std::uint32_t mip) { return mip >= mips.first && mip < mips.first + mips.count; }

std::string describe_mips(Core& core, GroupHandle group, const Binding& binding) {
  return text(describe(core, group), " names mips ", binding.mips.first, " to ",
              binding.mips.first + binding.mips.count - 1, " of ", describe(core, binding.texture));
}

// Calls `visit(binding)` for each binding that the pipeline may write.
template <class Visit>
void for_each_written(Core& core, const PipelineSlot& pipeline, const Groups& groups, Visit visit) {
  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    for (std::uint32_t index = 0; pipeline.layout.writable[set] >> index != 0; ++index) {
      if (pipeline.layout.writes(set, index)) visit(core.groups.at(groups[set]).bindings[index]);
    }
  }
}

}  // namespace

Error explain_buffer(Recording& recording, BufferSlice slice, const BufferUse& use, const Storage* storage,
                     const Call& call) {
  Core& core = recording.core;
  if (storage == nullptr) return recording.dead(slice.buffer, call);
  FENCELINE_TRY(check_usage(core, call, slice.buffer, core.buffers.at(slice.buffer).usage, use.usage));
  FENCELINE_TRY(check_alignment(core, call, slice, use.alignment));
  return check_range(core, call, slice.buffer, *storage, slice.offset, use.size, use.hint).error();
}

Error explain_group(Recording& recording, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                    const Call& call) {
  Core& core = recording.core;
  const std::string declaration = text(describe(core, pipeline), " declares ",
                                       describe(core.pipelines.at(pipeline).layout.groups[set]), " in set ", set);
  if (!group) return misuse(call, declaration, ", but no group is given for it");
  const GroupSlot* slot = core.groups.find(group);
  if (slot == nullptr || slot->native == nullptr) return recording.dead(group, call);
  return misuse(call, declaration, ", but ", describe(core, group), " holds ", describe(slot->layout),
                declaration.find("Shadow") == std::string::npos ? "" : "; a shadow sampler needs Sampler::compare");
}

Error explain_constants(Recording& recording, PipelineHandle pipeline, std::size_t given, const Call& call) {
  Core& core = recording.core;
  return misuse(call, describe(core, pipeline), " declares ", core.pipelines.at(pipeline).layout.constants_bytes,
                " bytes of constants, but ", given,
                " are given; in std430, a vec3 or a vec4 starts at a multiple of 16");
}

Result<> check_details(Recording& recording, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                       const seam::BindingDetails& given, const Call& call) {
  Core& core = recording.core;
  const seam::PipelineLayout& layout = core.pipelines.at(pipeline).layout;
  const seam::BindingDetails& needed = layout.details[set];
  for (std::uint32_t index = 0; index < max_bindings && layout.groups[set][index].type != BindingType::none; ++index) {
    const auto mismatch = [&](const auto& declared, const auto& held, std::string_view unit) {
      return misuse(call, describe(core, pipeline), " declares ", declared, unit, " at set ", set, ", binding ", index,
                    ", but ", describe(core, group), " has ", held, unit, " there");
    };
    if (given.bytes[index] < needed.bytes[index]) [[unlikely]]
      return mismatch(needed.bytes[index], given.bytes[index], " bytes");
    if (needed.formats[index] != Format::none && given.formats[index] != needed.formats[index]) [[unlikely]]
      return mismatch(format_info(needed.formats[index]).name, format_info(given.formats[index]).name, "");
  }
  return {};
}

Result<> check_no_feedback(Recording& recording, GroupHandle group, const Call& call) {
  if (recording.pass != PassKind::render) return {};
  Core& core = recording.core;
  for (const Binding& binding : core.groups.at(group).bindings) {
    if (!binding.texture) continue;
    const auto is_bound = [&, native = core.textures.at(binding.texture).native](const seam::Subresource& target) {
      return target.texture == native && holds(binding.mips, target.mip);
    };
    if (std::ranges::none_of(recording.targets, is_bound)) continue;
    return misuse(call, describe_mips(core, group, binding),
                  ", which this pass draws to; draw to another texture or mip");
  }
  return {};
}

Result<> check_no_mip_is_sampled_and_stored(Recording& recording, const PipelineSlot& pipeline, const Groups& groups,
                                            const Call& call) {
  Core& core = recording.core;
  Result<> result;
  for_each_written(core, pipeline, groups, [&](const Binding& stored) {
    for (std::uint32_t set = 0; stored.texture && set < pipeline.set_count; ++set) {
      if (pipeline.layout.groups[set][0].type == BindingType::none) continue;
      for (const Binding& binding : core.groups.at(groups[set]).bindings) {
        if (binding.type != BindingType::sampled_texture || binding.texture != stored.texture ||
            !holds(binding.mips, stored.mips.first)) {
          continue;
        }
        result = misuse(call, describe_mips(core, groups[set], binding), " to be sampled, but mip ", stored.mips.first,
                        " is also written as an image; give sampled() the other mips alone");
      }
    }
  });
  return result;
}

void note_writes(Recording& recording, const PipelineSlot& pipeline, const Groups& groups, std::uint64_t resize_count) {
  for_each_written(recording.core, pipeline, groups, [&](const Binding& binding) {
    if (binding.type == BindingType::storage_buffer) recording.note_write(binding.buffer.buffer, resize_count);
  });
}

}  // namespace fenceline::detail
