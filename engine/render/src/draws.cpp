#include "invocation.hpp"

namespace fenceline {
namespace detail {
namespace {

std::string describe(const TargetLayout& layout) {
  std::string formats;
  for (const Format format : layout.color) {
    if (format != Format::none) formats += text(format_info(format).name, ", ");
  }
  return text("(", formats, layout.depth == Format::none ? "no depth" : format_info(layout.depth).name, ", ",
              layout.samples, layout.samples == 1 ? " sample)" : " samples)");
}

[[gnu::cold]] Error explain_pipeline(Recording& recording, PipelineHandle handle, const Call& call) {
  Core& core = recording.core;
  const PipelineSlot& pipeline = core.pipelines.at(handle);
  if (pipeline.compute) return misuse(call, detail::describe(core, handle), " is a compute pipeline");
  return misuse(call, detail::describe(core, handle), " was made for the targets ", describe(pipeline.targets),
                ", but this pass has ", describe(recording.target_layout));
}

// The checks that both paths of a draw make, beside those of invocation.hpp.

inline bool is_indirect(const Draw& draw) { return static_cast<bool>(draw.indirect.buffer); }
inline bool has_count(const Draw& draw) { return draw.count != no_count; }

inline BufferUse use_through(const StreamLayout& stream, std::uint64_t last_element) {
  return {Usage::vertex, 4, last_element * stream.stride.bytes() + stream.used_bytes};
}

// Indices are hidden from the CPU, so all that it knows of an indexed draw is the least vertex that one can name.
inline BufferUse vertex_use(const Draw& draw, const StreamLayout& stream, bool indexed) {
  BufferUse use =
      use_through(stream, indexed ? std::max(draw.base_vertex, 0) : std::uint64_t{draw.first} + draw.count - 1);
  if (indexed) use.hint = "; is base_vertex right?";
  return use;
}

inline bool indices_can_reach_a_vertex(const Draw& draw) {
  return draw.index_type != IndexType::uint16 || draw.base_vertex >= -std::int32_t{UINT16_MAX};
}

inline BufferUse index_use(const Draw& draw, std::uint64_t index_count) {
  const std::uint32_t width = index_bytes(draw.index_type);
  return {Usage::index, width, index_count * width, "; is index_type right?"};
}

// The full path: it takes any draw, and says what is wrong with one.

// Sets the count to 0 if the draw cannot draw anything. Such a draw reads nothing, so its ranges are not checked.
[[gnu::always_inline]] inline Result<> resolve_buffers(Recording& recording, const Draw& draw,
                                                       const PipelineSlot& pipeline, seam::Draw& resolved,
                                                       const Call& call) {
  const bool indexed = static_cast<bool>(draw.indices.buffer);
  const bool indirect = is_indirect(draw);
  const auto resolve = [&](BufferSlice slice, BufferUse use, seam::BufferAt& at) {
    // An indirect draw's counts are hidden too, and have to be 0 if there are no vertices.
    if (const Storage* storage = nullptr; indirect && use.usage != Usage::indirect &&
                                          look_up(recording, slice, {use.usage, 1, 0}, storage) && storage->size == 0) {
      resolved.count = 0;
    }
    if (resolved.count == 0) use.size = 0;
    return resolve_buffer(recording, slice, use, at, call);
  };

  resolved.indices = resolved.indirect = {};
  if (indexed) {
    if (draw.index_type > IndexType::uint32) [[unlikely]]
      return misuse(call, bad_enumerator("IndexType", draw.index_type, IndexType::uint32));
    FENCELINE_TRY(resolve(draw.indices, index_use(draw, indirect ? 1 : std::uint64_t{draw.first} + draw.count),
                          resolved.indices));
  }
  for (std::uint32_t index = 0; index < pipeline.stream_count; ++index) {
    const StreamLayout& stream = pipeline.streams[index];
    if (indexed && !indirect && !stream.per_instance && !indices_can_reach_a_vertex(draw)) [[unlikely]]
      return misuse(call, "no 16-bit index can make up for a base_vertex of ", draw.base_vertex);
    const BufferUse use = indirect ? use_through(stream, 0)
                          : stream.per_instance
                              ? use_through(stream, std::uint64_t{draw.first_instance} + draw.instances - 1)
                              : vertex_use(draw, stream, indexed);
    FENCELINE_TRY(resolve(draw.vertices.streams[index], use, resolved.vertices[index]));
  }
  if (!indirect) return {};
  const std::uint64_t size =
      resolved.count * std::uint64_t{indexed ? sizeof(IndirectIndexedDraw) : sizeof(IndirectDraw)};
  return resolve(draw.indirect, {Usage::indirect, 4, size, "; count is the number of draws"}, resolved.indirect);
}

// Checks a draw and looks up all that it names.
[[gnu::always_inline]] inline Result<> resolve(Recording& recording, const Draw& draw, const PipelineSlot& pipeline,
                                               seam::Draw& resolved, const Call& call) {
  if (&pipeline != recording.checked_pipeline) {
    if (pipeline.compute || std::memcmp(&pipeline.targets, &recording.target_layout, sizeof(TargetLayout)) != 0)
      return explain_pipeline(recording, draw.pipeline, call);
    recording.checked_pipeline = &pipeline;
  }
  const bool indirect = is_indirect(draw);
  if (!indirect && !has_count(draw)) [[unlikely]]
    return misuse(call, "it has no count of vertices or indices");
  resolved.instances = indirect ? 1 : draw.instances;
  resolved.count = resolved.instances == 0 ? 0 : has_count(draw) ? draw.count : 1;
  resolved.index_type = draw.index_type;
  resolved.first = draw.first;
  resolved.base_vertex = draw.base_vertex;
  resolved.first_instance = draw.first_instance;
  FENCELINE_TRY(resolve_inputs(recording, draw, pipeline, resolved, call));
  return resolve_buffers(recording, draw, pipeline, resolved, call);
}

// Whether the draws since the last call have been nearly free of locks, by any thread. See seam::Run::undisturbed.
bool were_locks_rare(Recording& recording) {
  constexpr unsigned draws_for_each_lock = 32;
  RunState& state = recording.run;
  const unsigned lock_uses = recording.core.mutex.uses();
  const unsigned locks = lock_uses - state.lock_uses;
  const unsigned draws = recording.counts.draws - state.draws;
  state.lock_uses = lock_uses;
  state.draws = recording.counts.draws;
  return locks < draws / draws_for_each_lock;
}

void remember_for_run(Recording& recording, const Draw& draw, const PipelineSlot& pipeline) {
  RunState& state = recording.run;
  state.run->undisturbed = were_locks_rare(recording);
  state.pipeline = draw.pipeline;
  state.slot = &pipeline;
  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    const seam::Group* native = recording.resolved_draw.groups[set];
    state.sets[set] = {draw.groups[set],
                       native != nullptr ? &recording.core.groups.at(draw.groups[set]).native : nullptr, native,
                       native != nullptr ? seam::table_bits(set, native->table_entry.value_or(0)) : 0};
  }
}

[[gnu::noinline, gnu::flatten]] void draw_with_every_check(Recording& recording, const Draw& draw, Where where,
                                                           bool in_list) {
  const Call call{in_list ? "add" : "draw", where};
  recording.in_pass(PassKind::render, call, [&]() -> Result<> {
    const PipelineSlot* pipeline = recording.core.pipelines.find(draw.pipeline);
    if (pipeline == nullptr) return recording.dead(draw.pipeline, call);
    seam::Draw& resolved = recording.resolved_draw;
    FENCELINE_TRY(resolve(recording, draw, *pipeline, resolved, call));
    ++recording.counts.draws;
    if (resolved.count == 0 || recording.scissor_is_empty || recording.viewport_is_empty) return {};
    if (in_list && recording.deferred_draws.defer(resolved, pipeline->stream_count, pipeline->layout.constants_bytes))
      return {};
    recording.list->draw(resolved);
    if (pipeline->writes || recording.error) recording.close_run();
    if (recording.run.run->room > 0) remember_for_run(recording, draw, *pipeline);
    return {};
  });
}

// The short path.

// Finds the shift of a buffer that allows a use, and lies where the run has its own bound.
[[gnu::always_inline]] inline bool shift_in_run(Recording& recording, BufferSlice slice, const BufferUse& use,
                                                const seam::ElementSize& element, seam::BufferAt bound,
                                                std::uint32_t& shift) {
  const Storage* storage = nullptr;
  if (!look_up(recording, slice, use, storage)) [[unlikely]]
    return false;
  seam::BufferAt at = storage->plus(slice.offset);
  shift = element.shift(at);
  return at == bound;
}

// Adds a draw to the list's run if it passes the same checks and fits there. Anything else, right or wrong, is left to
// draw_with_every_check.
template <bool indexed>
[[gnu::always_inline]] inline bool join_run(Recording& recording, const Draw& draw) {
  const RunState& state = recording.run;
  seam::Run& run = *state.run;
  if (run.room == 0 || draw.pipeline != state.pipeline) [[unlikely]]
    return false;
  const PipelineSlot& pipeline = *state.slot;
  if (pipeline.destroyed.load(std::memory_order_relaxed) || is_indirect(draw) || !has_count(draw) ||
      !has_constants_for(pipeline, draw.constants)) [[unlikely]] {
    return false;
  }

  std::uint64_t table_entries = 0;
  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    const RunState::Set& last = state.sets[set];
    if (last.native == nullptr) continue;
    if (draw.groups[set] == last.handle) {
      if (last.current->load(std::memory_order_relaxed) != last.native) [[unlikely]]
        return false;
      table_entries |= last.table_bits;
      continue;
    }
    const GroupSlot* group = look_up(recording, draw.groups[set], pipeline.layout.groups[set]);
    const std::uint32_t entry = group != nullptr ? group->table_entry.load(std::memory_order_acquire) : no_table_entry;
    if (entry == no_table_entry) [[unlikely]]
      return false;
    table_entries |= seam::table_bits(set, entry);
  }

  std::uint32_t vertex_shift = 0;
  std::uint32_t index_shift = 0;
  if constexpr (indexed) {
    if (draw.index_type != run.index_type || !indices_can_reach_a_vertex(draw) ||
        !shift_in_run(recording, draw.indices, index_use(draw, std::uint64_t{draw.first} + draw.count),
                      seam::ElementSize::of(draw.index_type), run.indices, index_shift)) [[unlikely]] {
      return false;
    }
  } else if (run.indices.buffer != nullptr) [[unlikely]] {
    return false;
  }
  const StreamLayout& stream = pipeline.streams[0];
  if (pipeline.stream_count > 0 && !shift_in_run(recording, draw.vertices.streams[0], vertex_use(draw, stream, indexed),
                                                 stream.stride, run.vertices, vertex_shift)) [[unlikely]] {
    return false;
  }

  --run.room;
  ++recording.counts.draws;
  run.add(indexed, {draw.count, draw.instances, draw.first, draw.base_vertex, draw.first_instance}, vertex_shift,
          index_shift, table_entries, draw.constants.data());
  return true;
}

[[gnu::always_inline]] inline void add_draw(Recording& recording, const Draw& draw, Where where, bool in_list) {
  if (!(draw.indices.buffer ? join_run<true>(recording, draw) : join_run<false>(recording, draw))) [[unlikely]]
    draw_with_every_check(recording, draw, where, in_list);
}

}  // namespace
}  // namespace detail

void RenderPass::draw(const Draw& draw, Where where) { detail::add_draw(recording_, draw, where, false); }

void DrawList::add(const Draw& draw, Where where) { detail::add_draw(recording_, draw, where, true); }

void RenderPass::finish_list() {
  if (recording_.pass == detail::PassKind::render) recording_.issue_deferred_draws();
}

}  // namespace fenceline
