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

[[gnu::cold]] void fail_pipeline(Recording& recording, PipelineHandle handle, const Call& call) {
  Core& core = recording.core;
  const PipelineSlot& pipeline = core.pipelines.at(handle);
  recording.fail(pipeline.compute
                     ? misuse(core, call, detail::describe(core, handle), " is a compute pipeline")
                     : misuse(core, call, detail::describe(core, handle), " was made for the targets ",
                              describe(pipeline.targets), ", but this pass has ", describe(recording.target_layout)));
}

// The bytes of a stream that a draw is known to read. Indices and indirect draws hide the rest from the CPU.
inline std::uint64_t bytes_read(const Draw& draw, const StreamLayout& stream) {
  if (draw.indirect.buffer || (draw.indices.buffer && !stream.per_instance)) return stream.used_bytes;
  const std::uint64_t end = stream.per_instance ? std::uint64_t{draw.first_instance} + draw.instances
                                                : std::uint64_t{draw.first} + draw.count;
  return end == 0 ? 0 : (end - 1) * stream.stride.bytes() + stream.used_bytes;
}

// Checks a draw and looks up all that it names. Gives its pipeline, or null if it has failed or would draw nothing.
[[gnu::always_inline]] inline const PipelineSlot* resolve(Recording& recording, const Draw& draw, seam::Draw& resolved,
                                                          const Call& call) {
  if (recording.error) [[unlikely]]
    return nullptr;
  const PipelineSlot* pipeline = recording.find(draw.pipeline, call);
  if (pipeline == nullptr) return nullptr;
  if (pipeline != recording.checked_pipeline) {
    if (pipeline->compute || std::memcmp(&pipeline->targets, &recording.target_layout, sizeof(TargetLayout)) != 0) {
      fail_pipeline(recording, draw.pipeline, call);
      return nullptr;
    }
    recording.checked_pipeline = pipeline;
  }
  const bool indirect = static_cast<bool>(draw.indirect.buffer);
  resolved.count = indirect && draw.count == no_count ? 1 : draw.count;
  if (resolved.count == no_count) [[unlikely]] {
    recording.fail(misuse(recording.core, call, "it has no count of vertices or indices"));
    return nullptr;
  }
  if (!resolve_inputs(recording, draw, *pipeline, resolved, call)) return nullptr;

  for (std::uint32_t stream = 0; stream < pipeline->stream_count; ++stream) {
    if (!resolve_buffer(recording, draw.vertices.streams[stream], Usage::vertex, 4,
                        bytes_read(draw, pipeline->streams[stream]), resolved.vertices[stream], call)) {
      return nullptr;
    }
  }
  resolved.indices = resolved.indirect = {};
  if (draw.indices.buffer) {
    const std::uint32_t width = index_bytes(draw.index_type);
    const std::uint64_t size = (indirect ? 1 : std::uint64_t{draw.first} + draw.count) * width;
    if (!resolve_buffer(recording, draw.indices, Usage::index, width, size, resolved.indices, call)) return nullptr;
  }
  if (indirect) {
    const std::uint64_t size =
        resolved.count * std::uint64_t{draw.indices.buffer ? sizeof(IndirectIndexedDraw) : sizeof(IndirectDraw)};
    if (!resolve_buffer(recording, draw.indirect, Usage::indirect, 4, size, resolved.indirect, call)) return nullptr;
  }

  resolved.index_type = draw.index_type;
  resolved.instances = indirect ? 1 : draw.instances;
  resolved.first = draw.first;
  resolved.base_vertex = draw.base_vertex;
  resolved.first_instance = draw.first_instance;
  ++recording.counts.draws;
  return resolved.count == 0 || resolved.instances == 0 || recording.scissor_is_empty ? nullptr : pipeline;
}

void remember_for_run(Recording& recording, const Draw& draw, const PipelineSlot& pipeline) {
  RunState& state = recording.run;
  const unsigned uses = recording.core.mutex.uses();
  const unsigned locks = uses - std::exchange(state.lock_uses, uses);
  recording.list->run.undisturbed =
      locks * 32 < recording.counts.draws - std::exchange(state.draws, recording.counts.draws);
  state.pipeline = draw.pipeline;
  state.slot = &pipeline;
  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    const seam::Group* native = recording.resolved_draw.groups[set];
    state.sets[set] = {draw.groups[set],
                       native != nullptr ? &recording.core.groups.at(draw.groups[set]).native : nullptr, native,
                       native != nullptr ? seam::table_bits(set, native->table_entry.value_or(0)) : 0};
  }
}

[[gnu::noinline]] void draw_with_every_check(Recording& recording, const Draw& draw, Where where, bool in_list) {
  seam::Draw& resolved = recording.resolved_draw;
  const PipelineSlot* pipeline = resolve(recording, draw, resolved, {in_list ? "add" : "draw", where});
  if (pipeline == nullptr) return;
  if (in_list && recording.deferred_draws.defer(resolved, pipeline->stream_count, pipeline->layout.constants_bytes))
    return;
  recording.list->draw(resolved);
  if (pipeline->writes || recording.error) recording.close_run();
  if (recording.list->run.room > 0) remember_for_run(recording, draw, *pipeline);
}

// Finds the shift of a buffer that is alive, allows the use, has the bytes, and lies where the run has its own bound.
[[gnu::always_inline]] inline bool shift_in_run(const Recording& recording, BufferSlice slice, Usage usage,
                                                std::uint64_t size, const seam::ElementSize& element,
                                                seam::BufferAt bound, std::uint32_t& shift) {
  const BufferSlot* slot = recording.core.buffers.find(slice.buffer);
  if (slot == nullptr || !has(slot->usage, usage) || slot->after_transfer > recording.after_transfer) [[unlikely]]
    return false;
  const Storage& storage = *slot->storage.load(std::memory_order_acquire);
  if (!fits(slice.offset, size, storage.size)) [[unlikely]]
    return false;
  seam::BufferAt at = storage.plus(slice.offset);
  shift = element.shift(at);
  return at == bound;  // which also shows that the offset is aligned
}

// Adds a draw to the list's run if it passes the same checks and fits there. Anything else, right or wrong, is left to
// draw_with_every_check.
template <bool indexed>
[[gnu::always_inline]] inline bool join_run(Recording& recording, const Draw& draw) {
  const RunState& state = recording.run;
  seam::Run& run = recording.list->run;
  if (run.room == 0 || draw.pipeline != state.pipeline) [[unlikely]]
    return false;
  const PipelineSlot& pipeline = *state.slot;
  if (pipeline.destroyed.load(std::memory_order_relaxed) || draw.indirect.buffer || draw.count == 0 ||
      draw.count == no_count || draw.instances == 0 || draw.constants.size() < run.constants_bytes) [[unlikely]] {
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
    const GroupSlot* group = recording.core.groups.find(draw.groups[set]);
    const std::uint32_t entry = group != nullptr ? group->table_entry.load(std::memory_order_acquire) : no_table_entry;
    if (entry == no_table_entry || group->after_transfer > recording.after_transfer ||
        std::memcmp(&group->layout, &pipeline.layout.groups[set], sizeof group->layout) != 0) [[unlikely]] {
      return false;
    }
    table_entries |= seam::table_bits(set, entry);
  }

  const std::uint64_t end = std::uint64_t{draw.first} + draw.count;
  std::uint32_t vertex_shift = 0;
  std::uint32_t index_shift = 0;
  const std::uint64_t last_vertex = indexed ? 0 : end - 1;
  if constexpr (indexed) {
    const seam::ElementSize width = seam::ElementSize::of(draw.index_type);
    if (draw.index_type != run.index_type || !shift_in_run(recording, draw.indices, Usage::index, end * width.bytes(),
                                                           width, run.indices, index_shift)) [[unlikely]] {
      return false;
    }
  } else if (run.indices.buffer != nullptr) [[unlikely]] {
    return false;
  }
  const StreamLayout& stream = pipeline.streams[0];
  if (pipeline.stream_count > 0 && !shift_in_run(recording, draw.vertices.streams[0], Usage::vertex,
                                                 last_vertex * stream.stride.bytes() + stream.used_bytes, stream.stride,
                                                 run.vertices, vertex_shift)) [[unlikely]] {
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

void DrawList::finish() { recording_.issue_deferred_draws(); }

}  // namespace fenceline
