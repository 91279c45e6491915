#include "resources/pipelines.hpp"

#include <algorithm>

#include "resources/pipeline_checks.hpp"

namespace fenceline::detail {
namespace {

PipelineFacts facts_of(const seam::Pipeline& native, const seam::PipelineLayout& layout) {
  PipelineFacts facts{.native = &native, .layout = layout};
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    if (facts.declares(set)) facts.set_count = set + 1;
    for (std::uint32_t index = 0; index < max_bindings; ++index) {
      const seam::BindingDetails& details = layout.details[set];
      facts.has_details[set] |= details.bytes[index] != 0 || details.formats[index] != Format::none;
      facts.writes |= layout.writes(set, index);
      facts.writes_textures |=
          layout.writes(set, index) && layout.groups[set][index].type == BindingType::storage_texture;
    }
  }
  return facts;
}

void add_facts(PipelineFacts& facts, const RenderPipelineDesc& desc) {
  facts.targets = {.depth = desc.depth.format, .samples = static_cast<std::uint8_t>(desc.samples)};
  std::ranges::transform(desc.color, facts.targets.color.begin(), &ColorOutput::format);
  for (const VertexStream& stream : desc.streams) {
    StreamLayout layout{.stride = seam::ElementSize(stream.stride), .per_instance = stream.per_instance};
    for (const VertexAttribute& attribute : stream.attributes)
      layout.used_bytes = std::max(layout.used_bytes, attribute.offset + format_info(attribute.format).bytes);
    facts.streams[facts.stream_count++] = layout;
  }
}

void add_facts(PipelineFacts& facts, const ComputePipelineDesc&) { facts.compute = true; }

}  // namespace

template <class Desc>
Result<PipelineHandle> Pipelines::add_either(Lock& lock, const Desc& desc, const Call& call) {
  const auto with_place = [&](const Error& error) {
    return error.code == ErrorCode::misuse ? misuse(call, named("pipeline", desc.name), ": ", error.message) : error;
  };
  FENCELINE_TRY(context_.check_not_lost(lock));
  const auto layout = lock.without([&] { return check_pipeline(context_.backend(), desc); });
  if (!layout) return with_place(layout.error());
  auto native = relief_.retry(lock, {"pipeline", desc.name}, [&] {
    return lock.without([&] { return context_.backend().create_pipeline(desc, *layout); });
  });
  if (!native) return with_place(native.error());
  if (const Result<> room = resources_.make_room<PipelineKind>(lock, desc.name); !room) {
    lock.free(std::move(*native));
    return room.error();
  }

  PipelineFacts facts = facts_of(**native, *layout);
  add_facts(facts, desc);
  return resources_.of<PipelineKind>().add(lock, {desc.name, call.where},
                                           [&](const auto&, Guarded<PipelineKind>& state) {
                                             state.native = std::move(*native);
                                             return Shared<PipelineKind>{.facts = facts};
                                           });
}

Result<PipelineHandle> Pipelines::add(Lock& lock, const RenderPipelineDesc& desc, const Call& call) {
  return add_either(lock, desc, call);
}

Result<PipelineHandle> Pipelines::add(Lock& lock, const ComputePipelineDesc& desc, const Call& call) {
  return add_either(lock, desc, call);
}

}  // namespace fenceline::detail
