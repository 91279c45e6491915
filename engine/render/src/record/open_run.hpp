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
  void follow(const Stream& stream, const Draw& draw, const Shared<PipelineKind>& pipeline, const Forms& forms, const seam::Draw& resolved) {
    if (stream.failure) close();
    if (run_->room > 0) remember(stream, draw, pipeline, forms, resolved);
  }

  // Adds a draw to the run if it passes its checks and fits there. Anything else, right or wrong, is left to the
  // caller.
  [[gnu::always_inline]] bool join(Stream& stream, const Draw& draw) {
    if (run_->room == 0) return false;
    return draw.indices.buffer ? join<true>(stream, draw) : join<false>(stream, draw);
  }

 private:
  struct Set {
    std::uint32_t index;
    std::uint32_t offset;  // these two, in the record
    std::uint32_t units;
    GroupHandle handle;
    const std::atomic<GroupForm*>* forms;
    const GroupForm* newest;  // for as long as that is so, the group has not changed
    const FormLayout* layout;
    seam::GroupUnits contents;

    [[nodiscard]] bool is_bound() const { return units == 0; }
  };

  template <bool indexed>
  [[gnu::always_inline]] bool join(Stream& stream, const Draw& draw);
  bool put_groups(Uses& uses, const Draw& draw, std::byte* record);
  static bool put_stream(Stream& stream, const Draw& draw, const PipelineFacts& pipeline, std::uint32_t which, bool indexed,
 std::uint32_t vertex_shift, std::byte* record);
  template <class Shift>
  static bool is_bound(Stream& stream, BufferSlice slice, const BufferUse& use, seam::BufferAt bound, Shift shift);
  void remember(const Stream& stream, const Draw& draw, const Shared<PipelineKind>& pipeline, const Forms& forms, const seam::Draw& resolved);
  bool were_locks_rare(const Stream& stream);

  seam::Run* run_ = &none_;
  PipelineHandle pipeline_handle_;
  const Shared<PipelineKind>* pipeline_ = nullptr;
  std::uint32_t set_count_ = 0;
  std::array<Set, max_groups> sets_{};  // those that the pipeline uses
  unsigned locks_seen_ = 0;
  std::uint32_t draws_seen_ = 0;
  seam::Run none_;
};

// What it writes to the next record does no harm if the draw then does not join.
[[gnu::always_inline]] inline bool OpenRun::put_groups(Uses& uses, const Draw& draw, std::byte* record) {
  for (const Set& last : std::span(sets_.data(), set_count_)) {
    if (draw.groups[last.index] == last.handle) {
      if (last.forms->load(std::memory_order_relaxed) != last.newest) [[unlikely]]
        return false;
      if (!last.is_bound()) seam::Run::put(record + last.offset, last.contents, last.units);
      continue;
    }
    if (last.is_bound()) [[unlikely]]
      return false;
    const seam::Slides* slides = nullptr;
    const GroupForm* form = look_up(uses, draw.groups[last.index], last.layout, slides);
    if (form == nullptr || needs_watching(uses, *form, pipeline_->facts)) [[unlikely]]
      return false;
    if (slides == nullptr) {
      seam::Run::put(record + last.offset, form->units, last.units);
    } else {
      seam::Run::put(record + last.offset, seam::Run::slid(form->units, form->slides_for(*slides)), last.units);
    }
  }
  return true;
}

[[gnu::always_inline]] inline bool OpenRun::put_stream(Stream& stream, const Draw& draw, const PipelineFacts& pipeline,
                                                       std::uint32_t which, bool indexed, std::uint32_t vertex_shift, std::byte* record) {
  const BufferSlice slice = draw.vertices.streams[which];
  const StreamLayout& layout = pipeline.streams[which];
  const Storage* storage = nullptr;
  if (!look_up(stream, slice, stream_use(draw, layout, indexed), storage)) [[unlikely]]
    return false;
  const std::uint32_t last = last_vertex(*storage, slice, layout);
  seam::Run::put(record + pipeline.record.offset_of_stream(which), storage->plus(slice.offset), last, vertex_shift);
  return last != too_far_to_pull;
}

// Whether a buffer allows a use, and lies where the run has its own bound: once `shift(at)` has moved it.
template <class Shift>
[[gnu::always_inline]] inline bool OpenRun::is_bound(Stream& stream, BufferSlice slice, const BufferUse& use,
 seam::BufferAt bound, Shift shift) {
  const Storage* storage = nullptr;
  if (!look_up(stream, slice, use, storage)) [[unlikely]]
    return false;
  seam::BufferAt at = storage->plus(slice.offset);
  shift(at);
  return at == bound;
}

template <bool indexed>
inline bool OpenRun::join(Stream& stream, const Draw& draw) {
  seam::Run& run = *run_;
  if (draw.pipeline != pipeline_handle_) [[unlikely]]
    return false;
  const PipelineFacts& pipeline = pipeline_->facts;
  if (pipeline_->destroyed.load(std::memory_order_relaxed) || is_indirect(draw) || !has_count(draw) ||
      !has_constants_for(pipeline, draw.constants) || !put_groups(stream.uses, draw, run.record)) [[unlikely]] {
    return false;
  }

  std::uint32_t vertex_shift = 0;
  std::uint32_t index_shift = 0;
  if constexpr (indexed) {
    const auto shift = [&](seam::BufferAt& at) { index_shift = seam::shift_indices(at, draw.index_type); };
    if (draw.index_type != run.index_type || !indices_can_reach_a_vertex(draw) ||
        !is_bound(stream, draw.indices, index_use(draw, std::uint64_t{draw.first} + draw.count), run.indices, shift)) [[unlikely]] {
      return false;
    }
  } else if (run.indices.buffer != nullptr) [[unlikely]] {
    return false;
  }
  const auto stream_is_bound = [&](std::uint32_t which, bool shifts) {
    const StreamLayout& layout = pipeline.streams[which];
    return is_bound(stream, draw.vertices.streams[which],
                    shifts ? vertex_use(draw, layout, indexed) : stream_use(draw, layout, indexed),
                    run.vertices[which], [&](seam::BufferAt& at) {
 if (shifts) vertex_shift = layout.stride.shift(at);
 });
  };
  std::uint32_t index = 0;
  if (pipeline.record.shifts_vertices) [[likely]] {
    if (!stream_is_bound(index++, true)) [[unlikely]]
      return false;
  }
  for (; index < pipeline.stream_count; ++index) {
    if (index < pipeline.record.bound_streams ? !stream_is_bound(index, false)
                                              : !put_stream(stream, draw, pipeline, index, indexed, vertex_shift, run.record)) [[unlikely]]
      return false;
  }

  --run.room;
  ++stream.counts.draws;
  run.add(indexed, {draw.count, draw.instances, draw.first, draw.base_vertex, draw.first_instance}, vertex_shift,
          index_shift, draw.constants.data());
  return true;
}

}  // namespace fenceline::detail
