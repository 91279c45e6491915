#pragma once

#include "record/draw_checks.hpp"

namespace fenceline::detail {

// The short path of a draw, where the backend merges draws. It remembers the last draw that took every check: what the
// next one shares with that need only still be alive.
class OpenRun {
 public:
  // As a pass begins. Until then, and on a backend that does not merge, there is no room.
  void attach(seam::Run& run) { run_ = &run; }
  // Makes the next draw take every check.
  void close() const { run_->room = 0; }
  // Call after a draw that has taken every check has gone to the list.
  void follow(const Stream& stream, const Draw& draw, const Shared<PipelineKind>& pipeline,
              const seam::Draw& resolved) {
    if (pipeline.facts.writes || stream.failure) close();
    if (run_->room > 0) remember(stream, draw, pipeline, resolved);
  }

  // Adds a draw to the run if it passes its checks and fits there. Anything else, right or wrong, is left to the
  // caller.
  [[gnu::always_inline]] bool join(Stream& stream, const Draw& draw) {
    return draw.indices.buffer ? join<true>(stream, draw) : join<false>(stream, draw);
  }

 private:
  struct Set {
    GroupHandle handle;
    const std::atomic<NativeGroup*>* current;
    const NativeGroup* native;  // null if the pipeline does not declare the set
    std::uint64_t table_bits;
  };

  template <bool indexed>
  [[gnu::always_inline]] bool join(Stream& stream, const Draw& draw);
  bool find_table_entries(Uses& uses, const Draw& draw, const PipelineFacts& pipeline, std::uint64_t& entries);
  static bool find_shift(Uses& uses, BufferSlice slice, const BufferUse& use, const seam::ElementSize& element,
                         seam::BufferAt bound, std::uint32_t& shift);
  void remember(const Stream& stream, const Draw& draw, const Shared<PipelineKind>& pipeline,
                const seam::Draw& resolved);
  bool were_locks_rare(const Stream& stream);

  seam::Run* run_ = &none_;
  PipelineHandle pipeline_handle_;
  const Shared<PipelineKind>* pipeline_ = nullptr;
  std::array<Set, max_groups> sets_{};
  unsigned locks_seen_ = 0;
  std::uint32_t draws_seen_ = 0;
  seam::Run none_;
};

[[gnu::always_inline]] inline bool OpenRun::find_table_entries(Uses& uses, const Draw& draw,
                                                               const PipelineFacts& pipeline, std::uint64_t& entries) {
  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    const Set& last = sets_[set];
    if (last.native == nullptr) continue;
    if (draw.groups[set] == last.handle) {
      if (last.current->load(std::memory_order_relaxed) != last.native) [[unlikely]]
        return false;
      entries |= last.table_bits;
      continue;
    }
    const Shared<GroupKind>* group = look_up(uses, draw.groups[set], pipeline.layout.groups[set]);
    constexpr std::uint32_t no_entry = Shared<GroupKind>::no_entry;
    const std::uint32_t entry = group != nullptr ? group->run_entry.load(std::memory_order_acquire) : no_entry;
    if (entry == no_entry) [[unlikely]]
      return false;
    entries |= seam::table_bits(set, entry);
  }
  return true;
}

// For a buffer that allows a use, and lies where the run has its own bound.
[[gnu::always_inline]] inline bool OpenRun::find_shift(Uses& uses, BufferSlice slice, const BufferUse& use,
                                                       const seam::ElementSize& element, seam::BufferAt bound,
                                                       std::uint32_t& shift) {
  const Storage* storage = nullptr;
  if (!look_up(uses, slice, use, storage)) [[unlikely]]
    return false;
  seam::BufferAt at = storage->plus(slice.offset);
  shift = element.shift(at);
  return at == bound;
}

template <bool indexed>
inline bool OpenRun::join(Stream& stream, const Draw& draw) {
  seam::Run& run = *run_;
  if (run.room == 0 || draw.pipeline != pipeline_handle_) [[unlikely]]
    return false;
  const PipelineFacts& pipeline = pipeline_->facts;
  std::uint64_t table_entries = 0;
  if (pipeline_->destroyed.load(std::memory_order_relaxed) || is_indirect(draw) || !has_count(draw) ||
      !has_constants_for(pipeline, draw.constants) || !find_table_entries(stream.uses, draw, pipeline, table_entries))
      [[unlikely]] {
    return false;
  }

  std::uint32_t vertex_shift = 0;
  std::uint32_t index_shift = 0;
  if constexpr (indexed) {
    if (draw.index_type != run.index_type || !indices_can_reach_a_vertex(draw) ||
        !find_shift(stream.uses, draw.indices, index_use(draw, std::uint64_t{draw.first} + draw.count),
                    seam::ElementSize::of(draw.index_type), run.indices, index_shift)) [[unlikely]] {
      return false;
    }
  } else if (run.indices.buffer != nullptr) [[unlikely]] {
    return false;
  }
  const StreamLayout& vertices = pipeline.streams[0];
  if (pipeline.stream_count > 0 &&
      !find_shift(stream.uses, draw.vertices.streams[0], vertex_use(draw, vertices, indexed), vertices.stride,
                  run.vertices, vertex_shift)) [[unlikely]] {
    return false;
  }

  --run.room;
  ++stream.counts.draws;
  run.add(indexed, {draw.count, draw.instances, draw.first, draw.base_vertex, draw.first_instance}, vertex_shift,
          index_shift, table_entries, draw.constants.data());
  return true;
}

}  // namespace fenceline::detail
