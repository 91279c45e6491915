#include "resources/pipelines.hpp"

#include <algorithm>

#include "resources/pipeline_checks.hpp"

namespace fenceline::detail {
namespace {

void add_facts(PipelineFacts& facts, const RenderPipelineDesc& desc) {
  facts.targets = {.depth = desc.depth.format, .samples = static_cast<std::uint8_t>(desc.samples)};
  std::ranges::transform(desc.color, facts.targets.color.begin(), &ColorOutput::format);
  if (facts.merged.native == nullptr) facts.record.bound_streams = static_cast<std::uint8_t>(desc.streams.size());
  for (const VertexStream& stream : desc.streams) {
    StreamLayout layout{.stride = stream.stride, .per_instance = stream.per_instance};
    for (const VertexAttribute& attribute : stream.attributes)
      layout.used_bytes = std::max(layout.used_bytes, attribute.offset + format_info(attribute.format).bytes);
    facts.streams[facts.stream_count++] = layout;
  }
}

void add_facts(PipelineFacts& facts, const ComputePipelineDesc&) { facts.compute = true; }

}  // namespace

PipelineForm Pipelines::form_of(const Held& held, const seam::Pipeline& native, const seam::Program& program,
                                const seam::RecordLayout& record) {
  PipelineForm form{&native};
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    if (!program.sets[set].empty()) form.sets[set] = forms_.layout_of(held, {program.sets[set], record.units[set] > 0});
  }
  return form;
}

PipelineFacts Pipelines::facts_of(const Held& held, const seam::Pipeline& native, const seam::Program& program) {
  PipelineFacts facts{.constants_bytes = program.constants_bytes, .as_written = form_of(held, native, program, {})};
  for (std::uint32_t set = 0; set < max_groups; ++set) {
    if (!program.sets[set].empty()) facts.set_count = set + 1;
    facts.writes |= std::ranges::any_of(program.sets[set], &seam::Declaration::written);
  }
  if (!context_.merges_draws()) return facts;
  if (const auto& merged = static_cast<const seam::MergingPipeline&>(native).merged) {
    facts.record = merged->record;
    facts.record_bytes = facts.record.bytes() + sizeof(seam::Run::Command);
    facts.merged = form_of(held, *merged, program, facts.record);
  }
  return facts;
}

template <class Desc>
Result<PipelineHandle> Pipelines::add_either(Lock& lock, const Desc& desc, const Call& call) {
  const auto with_place = [&](const Error& error) {
    return error.code == ErrorCode::misuse ? misuse(call, named("pipeline", desc.name), ": ", error.message) : error;
  };
  FENCELINE_TRY(context_.check_not_lost(lock));
  auto program = lock.without([&] { return check_pipeline(context_.backend(), desc); });
  if (!program) return with_place(program.error());
  auto native = relief_.retry(lock, {"pipeline", desc.name}, [&] {
    return lock.without([&] { return context_.backend().create_pipeline(desc, *program); });
  });
  if (!native) return with_place(native.error());
  PipelineFacts facts = facts_of(lock, **native, *program);
  add_facts(facts, desc);
  lock.free(std::move(*program));
  if (const Result<> room = resources_.make_room<PipelineKind>(lock, desc.name); !room) {
    lock.free(std::move(*native));
    return room.error();
  }

  facts.add_to_layouts(lock, 1);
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
