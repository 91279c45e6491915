#pragma once

#include "record/short_checks.hpp"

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
  void follow(const Stream& stream, const Draw& draw, const Shared<PipelineKind>& pipeline, const Forms& forms) {
    if (stream.failure) close();
    if (run_->room > 0) remember(stream, draw, pipeline, forms);
  }

  [[nodiscard, gnu::always_inline]] bool may_take(const Draw& draw) const {
    return run_->room != 0 && draw.pipeline == pipeline_handle_;
  }
  // Adds such a draw to the run if it passes its checks and fits there. Anything else, right or wrong, is left to the
  // caller. `Source` is one of record/short_checks.hpp.
  template <class Source, bool indexed>
  [[gnu::always_inline]] bool join(Stream& stream, const Draw& draw);

 private:
  struct BoundSet {
    std::uint32_t index;
    GroupHandle handle;
    const std::atomic<GroupForm*>* forms;
    const GroupForm* newest;  // for as long as that is so, the group has not changed
  };
  struct RecordSet {
    std::uint32_t index;
    std::uint16_t offset;
    std::uint16_t units;
    const FormLayout* layout;
  };

  // What these write to the next record does no harm if the draw then does not join.
  [[nodiscard]] bool has_bound_groups(const Draw& draw) const;
  bool put_groups(Stream& stream, const Draw& draw) const;
  template <class Source>
  bool put_streams(Source& source, const Draw& draw, bool indexed, std::uint32_t& vertex_shift) const;

  void remember(const Stream& stream, const Draw& draw, const Shared<PipelineKind>& pipeline, const Forms& forms);
  void watch_locks(const Stream& stream);

  seam::Run* run_ = &none_;
  PipelineHandle pipeline_handle_;
  const Shared<PipelineKind>* pipeline_ = nullptr;
  std::span<const BoundSet> bound_sets_;
  std::span<const RecordSet> record_sets_;
  std::array<BoundSet, max_groups> bound_storage_{};
  std::array<RecordSet, max_groups> record_storage_{};

  unsigned locks_seen_ = 0;
  std::uint32_t draws_seen_ = 0;
  seam::Run none_;
};

[[gnu::always_inline]] inline bool OpenRun::has_bound_groups(const Draw& draw) const {
  for (const BoundSet& last : bound_sets_) {
    if (draw.groups[last.index] != last.handle || last.forms->load(std::memory_order_relaxed) != last.newest)
        [[unlikely]]
      return false;
  }
  return true;
}

[[gnu::always_inline]] inline bool OpenRun::put_groups(Stream& stream, const Draw& draw) const {
  for (const RecordSet& set : record_sets_) {
    const auto put = [&](const auto& form, const seam::Slides* slides) {
      if (slides == nullptr) return seam::Run::put(run_->record + set.offset, form.units, set.units);
      seam::Run::put(run_->record + set.offset, seam::Run::slid(form.units, form.ranks.pick(*slides)), set.units);
    };
    if (!try_group<true>(stream, draw.groups[set.index], set.layout, pipeline_->facts, put)) [[unlikely]]
      return false;
  }
  return true;
}

template <class Source>
[[gnu::always_inline]] inline bool OpenRun::put_streams(Source& source, const Draw& draw, bool indexed,
                                                        std::uint32_t& vertex_shift) const {
  const PipelineFacts& pipeline = pipeline_->facts;
  const auto is_bound = [&](std::uint32_t index, const Geometry& geometry, std::uint32_t offset) {
    return seam::BufferAt{geometry.buffer, offset} == run_->vertices[index];
  };
  std::uint32_t index = 0;
  if (pipeline.record.shifts_vertices) [[likely]] {
    const BufferSlice slice = draw.vertices.streams[index++];
    const StreamLayout& layout = pipeline.streams[0];
    const Geometry* geometry = source.find(slice, vertex_use(draw, layout, indexed));
    if (geometry == nullptr) [[unlikely]]
      return false;
    const std::uint32_t offset = geometry->offset + slice.offset;
    vertex_shift = offset / layout.stride;
    if (!is_bound(0, *geometry, offset % layout.stride)) [[unlikely]]
      return false;
  }
  for (; index < pipeline.stream_count; ++index) {
    const BufferSlice slice = draw.vertices.streams[index];
    const StreamLayout& layout = pipeline.streams[index];
    const Geometry* geometry = source.find(slice, stream_use(draw, layout, indexed));
    if (geometry == nullptr) [[unlikely]]
      return false;
    const std::uint32_t offset = geometry->offset + slice.offset;
    if (index < pipeline.record.bound_streams) [[unlikely]] {
      if (!is_bound(index, *geometry, offset)) return false;
    } else {
      seam::Run::put(run_->record + pipeline.record.offset_of_stream(index), {geometry->buffer, offset},
                     last_vertex(geometry->vertex_bytes, slice, layout), vertex_shift);
    }
  }
  return true;
}

template <class Source, bool indexed>
inline bool OpenRun::join(Stream& stream, const Draw& draw) {
  if (pipeline_->destroyed.load(std::memory_order_relaxed) || !is_plain(draw) ||
      !has_constants_for(pipeline_->facts, draw.constants) || !has_bound_groups(draw) || !put_groups(stream, draw))
      [[unlikely]] {
    return false;
  }
  Source source(stream);
  std::uint32_t vertex_shift = 0;
  if (!put_streams(source, draw, indexed, vertex_shift)) [[unlikely]]
    return false;

  seam::Run& run = *run_;
  std::uint32_t index_shift = 0;
  if constexpr (indexed) {
    if (draw.index_type != run.index_type || !indices_can_reach_a_vertex(draw)) [[unlikely]]
      return false;
    const Geometry* geometry = source.find(draw.indices, index_use(draw, std::uint64_t{draw.first} + draw.count));
    if (geometry == nullptr || run.indices != seam::BufferAt{geometry->buffer, 0}) [[unlikely]]
      return false;
    index_shift =
        static_cast<std::uint32_t>(geometry->offset + draw.indices.offset) >> index_bytes(draw.index_type) / 2;
  } else if (run.indices.buffer != nullptr) [[unlikely]] {
    return false;
  }
  --run.room;
  ++stream.counts.draws;
  run.add(indexed, {draw.count, draw.instances, draw.first, draw.base_vertex, draw.first_instance}, vertex_shift,
          index_shift, draw.constants.data());
  return true;
}

}  // namespace fenceline::detail
