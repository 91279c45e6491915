#include "record/input_checks.hpp"

#include <algorithm>

#include "resources/checks.hpp"
#include "shader/reflection.hpp"

namespace fenceline::detail {
namespace {

bool holds(MipRange mips, std::uint32_t mip) { return mip >= mips.first && mip < mips.first + mips.count; }

bool is_texture(const Binding& binding) {
  return binding.type == BindingType::sampled_texture || binding.type == BindingType::storage_texture;
}

std::string describe_mips(Resources& resources, GroupHandle group, const Binding& binding) {
  return text(resources.describe(group), " names mips ", binding.mips.first, " to ",
              binding.mips.first + binding.mips.count - 1, " of ", resources.describe(binding.texture));
}

// Calls `visit(binding)` for each binding that the pipeline may write.
template <class Visit>
void for_each_written(Resources& resources, const PipelineFacts& pipeline, const Groups& groups, Visit visit) {
  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    for (std::uint32_t index = 0; pipeline.layout.writable[set] >> index != 0; ++index) {
      if (pipeline.layout.writes(set, index)) visit(resources.at(groups[set]).bindings[index]);
    }
  }
}

}  // namespace

Error explain_buffer(Uses& uses, BufferSlice slice, const BufferUse& use, const Storage* storage, const Call& call) {
  Resources& resources = uses.resources();
  if (storage == nullptr) return uses.explain_unusable(slice.buffer, call);
  FENCELINE_TRY(check_usage(resources, call, slice.buffer, resources.at(slice.buffer).usage, use.usage));
  FENCELINE_TRY(check_alignment(resources, call, slice, use.alignment));
  return check_range(resources, call, slice.buffer, *storage, slice.offset, use.size, use.hint).error();
}

Error explain_group(Uses& uses, PipelineHandle pipeline, std::uint32_t set, GroupHandle group, const Call& call) {
  Resources& resources = uses.resources();
  const std::string declaration = text(resources.describe(pipeline), " declares ",
                                       describe(resources.at(pipeline).facts.layout.groups[set]), " in set ", set);
  if (!group) return misuse(call, declaration, ", but no group is given for it");
  const Shared<GroupKind>* shared = uses.look_up(group);
  if (shared == nullptr || !Traits<GroupKind>::is_whole(*shared)) return uses.explain_unusable(group, call);
  return misuse(call, declaration, ", but ", resources.describe(group), " holds ", describe(shared->layout),
                declaration.find("Shadow") == std::string::npos ? "" : "; a shadow sampler needs Sampler::compare");
}

Error explain_constants(Resources& resources, PipelineHandle pipeline, std::size_t given, const Call& call) {
  return misuse(call, resources.describe(pipeline), " declares ", resources.at(pipeline).facts.layout.constants_bytes,
                " bytes of constants, but ", given,
                " are given; in std430, a vec3 or a vec4 starts at a multiple of 16");
}

Result<> check_details(Resources& resources, PipelineHandle pipeline, std::uint32_t set, GroupHandle group,
                       const seam::BindingDetails& given, const Call& call) {
  const seam::PipelineLayout& layout = resources.at(pipeline).facts.layout;
  const seam::BindingDetails& needed = layout.details[set];
  for (std::uint32_t index = 0; index < max_bindings && layout.groups[set][index].type != BindingType::none; ++index) {
    const auto mismatch = [&](const auto& declared, const auto& held, std::string_view unit) {
      return misuse(call, resources.describe(pipeline), " declares ", declared, unit, " at set ", set, ", binding ",
                    index, ", but ", resources.describe(group), " has ", held, unit, " there");
    };
    if (given.bytes[index] < needed.bytes[index]) [[unlikely]]
      return mismatch(needed.bytes[index], given.bytes[index], " bytes");
    if (needed.formats[index] != Format::none && given.formats[index] != needed.formats[index]) [[unlikely]]
      return mismatch(format_info(needed.formats[index]).name, format_info(given.formats[index]).name, "");
  }
  return {};
}

Result<> check_no_feedback(Resources& resources, GroupHandle group, std::span<const seam::Subresource> targets,
                           const Call& call) {
  for (const Binding& binding : resources.at(group).bindings) {
    if (!is_texture(binding)) continue;
    const auto is_bound = [&, native = resources.at(binding.texture).native](const seam::Subresource& target) {
      return target.texture == native && holds(binding.mips, target.mip);
    };
    if (std::ranges::none_of(targets, is_bound)) continue;
    return misuse(call, describe_mips(resources, group, binding),
                  ", which this pass draws to; draw to another texture or mip");
  }
  return {};
}

Result<> check_no_mip_is_sampled_and_stored(Resources& resources, const PipelineFacts& pipeline, const Groups& groups,
                                            const Call& call) {
  Result<> result;
  for_each_written(resources, pipeline, groups, [&](const Binding& stored) {
    for (std::uint32_t set = 0; is_texture(stored) && set < pipeline.set_count; ++set) {
      if (!pipeline.declares(set)) continue;
      for (const Binding& binding : resources.at(groups[set]).bindings) {
        if (binding.type != BindingType::sampled_texture || binding.texture != stored.texture ||
            !holds(binding.mips, stored.mips.first)) {
          continue;
        }
        result = misuse(call, describe_mips(resources, groups[set], binding), " to be sampled, but mip ",
                        stored.mips.first, " is also written as an image; give sampled() the other mips alone");
      }
    }
  });
  return result;
}

void note_writes(Uses& uses, const PipelineFacts& pipeline, const Groups& groups, std::uint64_t resize_count) {
  for_each_written(uses.resources(), pipeline, groups, [&](const Binding& binding) {
    if (binding.type == BindingType::storage_buffer) uses.note_write(binding.buffer.buffer, resize_count);
  });
}

}  // namespace fenceline::detail
