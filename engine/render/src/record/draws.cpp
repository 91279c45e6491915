// The full path of a draw.
#include "record/render_encoder.hpp"

namespace fenceline::detail {
namespace {

std::string describe(const TargetLayout& layout) {
  std::string formats;
  for (const Format format : layout.color) {
    if (format != Format::none) formats += text(format_info(format).name, ", ");
  }
  return text("(", formats, layout.depth == Format::none ? "no depth" : format_info(layout.depth).name, ", ",
              layout.samples, layout.samples == 1 ? " sample)" : " samples)");
}

}  // namespace

bool RenderEncoder::find_slowly(BufferSlice slice, Usage usage, std::uint32_t alignment, std::uint64_t size,
                                seam::BufferAt& at) {
  const Storage* storage = nullptr;
  if (!look_up(stream_, slice, {usage, alignment, size}, storage)) return false;
  at = storage->plus(slice.offset);
  return true;
}

Error RenderEncoder::explain_pipeline(PipelineHandle handle, const Call& call) {
  Resources& resources = stream_.uses.resources();
  const PipelineFacts& pipeline = resources.at(handle).facts;
  if (pipeline.compute) return misuse(call, resources.describe(handle), " is a compute pipeline");
  return misuse(call, resources.describe(handle), " was made for the targets ", describe(pipeline.targets),
                ", but this pass has ", describe(targets_.layout()));
}

// Sets the count to 0 if the draw cannot draw anything. Such a draw reads nothing, so its ranges are not checked.
[[gnu::always_inline]] inline Result<> RenderEncoder::resolve_buffers(const Draw& draw, const PipelineFacts& pipeline,
                                                                      const Call& call) {
  const Storage* storage = nullptr;
  const bool indexed = static_cast<bool>(draw.indices.buffer);
  const bool indirect = is_indirect(draw);
  const auto resolve = [&](BufferSlice slice, BufferUse use, seam::BufferAt& at) {
    // An indirect draw's counts are hidden too, and have to be 0 if there are no vertices.
    if (indirect && use.usage != Usage::indirect && look_up(stream_, slice, {use.usage, 1, 0}, storage) &&
        storage->size == 0) {
      resolved_.count = 0;
    }
    if (resolved_.count == 0) use.size = 0;
    return resolve_buffer(stream_, slice, use, at, storage, call);
  };

  resolved_.indices = resolved_.indirect = {};
  streams_allow_merging_ = true;
  if (indexed) {
    if (draw.index_type > IndexType::uint32) [[unlikely]]
      return misuse(call, bad_enumerator("IndexType", draw.index_type, IndexType::uint32));
    FENCELINE_TRY(resolve(draw.indices, index_use(draw, indirect ? 1 : std::uint64_t{draw.first} + draw.count),
                          resolved_.indices));
  }
  for (std::uint32_t index = 0; index < pipeline.stream_count; ++index) {
    const StreamLayout& stream = pipeline.streams[index];
    if (indexed && !indirect && !stream.per_instance && !indices_can_reach_a_vertex(draw)) [[unlikely]]
      return misuse(call, "no 16-bit index can make up for a base_vertex of ", draw.base_vertex);
    const BufferUse use = indirect ? use_through(stream, 0) : stream_use(draw, stream, indexed);
    FENCELINE_TRY(resolve(draw.vertices.streams[index], use, resolved_.vertices[index]));
    if (index < pipeline.record.bound_streams) continue;
    resolved_.last_vertex[index] = last_vertex(storage->size, draw.vertices.streams[index], stream);
    streams_allow_merging_ &= storage->size <= UINT32_MAX;
  }
  if (!indirect) return {};
  const std::uint64_t size =
      resolved_.count * std::uint64_t{indexed ? sizeof(IndirectIndexedDraw) : sizeof(IndirectDraw)};
  return resolve(draw.indirect, {Usage::indirect, 4, size, "; count is the number of draws"}, resolved_.indirect);
}

[[gnu::always_inline]] inline Result<> RenderEncoder::resolve_all_but_inputs(const Draw& draw,
                                                                             const PipelineFacts& pipeline,
                                                                             const Call& call) {
  if (!fits_targets(pipeline)) return explain_pipeline(draw.pipeline, call);
  const bool indirect = is_indirect(draw);
  if (!indirect && !has_count(draw)) [[unlikely]]
    return misuse(call, "it has no count of vertices or indices");
  take_counts(draw);
  if (indirect) resolved_.instances = 1;
  resolved_.count = resolved_.instances == 0 ? 0 : has_count(draw) ? draw.count : 1;
  return resolve_buffers(draw, pipeline, call);
}

// Clears `merged` if the draw has to run as written after all.
[[gnu::always_inline]] inline Result<> RenderEncoder::resolve_inputs(const Draw& draw, const PipelineFacts& pipeline,
                                                                     bool& merged, const Call& call) {
  for (;; merged = false) {
    Result<> resolved = detail::resolve_inputs(stream_, draw, pipeline, merged ? pipeline.merged : pipeline.as_written,
                                               targets_.all(), forms_, resolved_, call);
    if (resolved || !merged) return resolved;
    choice_.give_up();
  }
}

[[gnu::flatten]] Result<> RenderEncoder::draw(const Draw& draw, bool may_reorder, const Call& call) {
  const Shared<PipelineKind>* pipeline = stream_.uses.look_up(draw.pipeline);
  if (pipeline == nullptr) return stream_.uses.explain_unusable(draw.pipeline, call);
  const PipelineFacts& facts = pipeline->facts;
  FENCELINE_TRY(resolve_all_but_inputs(draw, facts, call));
  choice_.note_joined(stream_.counts.draws - pass_.draws_counted);
  count_draw();

  const bool shows = resolved_.count != 0 && !pass_.hides_draws();
  const bool has_record = shows && facts.merged.native != nullptr && !is_indirect(draw);
  const bool can_merge = has_record && pass_.may_merge && streams_allow_merging_;
  const std::uint64_t state = can_merge || may_reorder ? state_of(draw, resolved_, facts) : 0;
  DeferredDraws::Bucket* bucket = shows && may_reorder ? deferred_.bucket_for(state, draw.pipeline) : nullptr;

  bool merged = can_merge && (bucket != nullptr ? bucket->count >= MergeChoice::draws_before_merging
                                                : choice_.merges(draw.pipeline, [&] { return state; }));
  const bool chosen = merged;
  FENCELINE_TRY(resolve_inputs(draw, facts, merged, call));
  if (bucket != nullptr && merged != chosen) bucket->count = 0;
  if (!merged) count_as_written(has_record ? facts.record_bytes : 0);

  if (bucket != nullptr) {
    deferred_.defer(*bucket, resolved_, facts.constants_bytes);
  } else if (shows) {
    if (!can_merge) choice_.interrupt();
    pass_.list->draw(resolved_);
    run_.follow(stream_, draw, *pipeline, forms_);
  }
  return {};
}

}  // namespace fenceline::detail
