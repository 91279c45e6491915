#include "invocation.hpp"

#include <algorithm>

#include "reflection.hpp"

namespace fenceline::detail {

bool fail_group(Recording& recording, PipelineHandle pipeline, std::uint32_t set, GroupHandle group, const Call& call) {
  Core& core = recording.core;
  const auto declaration = [&] {
    return text(describe(core, pipeline), " declares ", describe(core.pipelines.at(pipeline).layout.groups[set]),
                " in set ", set);
  };
  const GroupSlot* slot = core.groups.find(group);
  if (!group) {
    recording.fail(misuse(core, call, declaration(), ", but no group is given for it"));
  } else if (slot == nullptr || slot->native == nullptr) {
    recording.fail_dead(group, call);
  } else {
    recording.fail(
        misuse(core, call, declaration(), ", but ", describe(core, group), " holds ", describe(slot->layout),
               declaration().find("Shadow") == std::string::npos ? "" : "; a shadow sampler needs Sampler::compare"));
  }
  return false;
}

bool fail_constants(Recording& recording, PipelineHandle pipeline, std::size_t given, const Call& call) {
  Core& core = recording.core;
  recording.fail(misuse(core, call, describe(core, pipeline), " declares ",
                        core.pipelines.at(pipeline).layout.constants_bytes, " bytes of constants, but ", given,
                        " are given; in std430, a vec3 or a vec4 starts at a multiple of 16"));
  return false;
}

bool fail_buffer(Recording& recording, BufferSlice slice, const Storage& storage, Usage usage, std::uint32_t alignment,
                 std::uint64_t size, const Call& call) {
  Core& core = recording.core;
  const std::string_view hint = usage == Usage::index      ? "; is index_type right?"
                                : usage == Usage::indirect ? "; count is the number of draws"
                                                           : "";
  return recording.accept(check_usage(core, call, slice.buffer, core.buffers.at(slice.buffer).usage, usage)) &&
         recording.accept(check_alignment(core, call, slice, alignment)) &&
         recording.accept(check_range(core, call, slice.buffer, storage, slice.offset, size, hint));
}

bool check_details(Recording& recording, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                   const seam::BindingDetails& given, const Call& call) {
  Core& core = recording.core;
  const seam::PipelineLayout& layout = core.pipelines.at(pipeline).layout;
  const seam::BindingDetails& needed = layout.details[set];
  for (std::uint32_t index = 0; index < max_bindings && layout.groups[set][index].type != BindingType::none; ++index) {
    const auto fail = [&](const auto& declared, const auto& held, std::string_view unit) {
      recording.fail(misuse(core, call, describe(core, pipeline), " declares ", declared, unit, " at set ", set,
                            ", binding ", index, ", but ", describe(core, group), " has ", held, unit, " there"));
      return false;
    };
    if (given.bytes[index] < needed.bytes[index]) [[unlikely]]
      return fail(needed.bytes[index], given.bytes[index], " bytes");
    if (needed.formats[index] != Format::none && given.formats[index] != needed.formats[index]) [[unlikely]] {
      return fail(format_info(needed.formats[index]).name, format_info(given.formats[index]).name, "");
    }
  }
  return true;
}

bool check_no_feedback(Recording& recording, GroupHandle group, const Call& call) {
  if (recording.pass != PassKind::render) return true;
  Core& core = recording.core;
  for (const Binding& binding : core.groups.at(group).bindings) {
    if (!binding.texture) continue;
    const auto is_bound = [&, native = core.textures.at(binding.texture).native](const seam::Subresource& target) {
      return target.texture == native && target.mip - binding.mips.first < binding.mips.count;
    };
    if (std::ranges::none_of(recording.targets, is_bound)) continue;
    recording.fail(misuse(core, call, describe(core, group), " names mips ", binding.mips.first, " to ",
                          binding.mips.first + binding.mips.count - 1, " of ", describe(core, binding.texture),
                          ", which this pass draws to; draw to another texture or mip"));
    return false;
  }
  return true;
}

void note_writes(Recording& recording, const PipelineSlot& pipeline, const Groups& groups, std::uint64_t resize_count) {
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    for (std::uint32_t index = 0, writable = pipeline.layout.writable[set]; writable != 0; ++index, writable >>= 1) {
      if ((writable & 1) == 0) continue;
      const Binding& binding = recording.core.groups.at(groups[set]).bindings[index];
      if (binding.type == BindingType::storage_buffer) recording.note_write(binding.buffer.buffer, resize_count);
    }
  }
}

}  // namespace fenceline::detail
