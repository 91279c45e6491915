#pragma once

#include <algorithm>
#include <utility>

#include <fenceline/seam/hash.hpp>
#include "resources/kinds/pipeline.hpp"

namespace fenceline::detail {

// A hash of all that would make a merged draw end the run before it; always odd. Two states with one hash only cost
// time.
[[gnu::always_inline]] inline std::uint64_t state_of(const Draw& draw, const seam::Draw& resolved,
                                                     const PipelineFacts& pipeline) {
  std::uint64_t hash =
      seam::mix(seam::mix(static_cast<std::uint64_t>(draw.index_type), draw.pipeline.bits()), resolved.indices.buffer);
  for (std::uint32_t set = 0; set < pipeline.set_count; ++set) {
    if (pipeline.as_written.sets[set] != nullptr && pipeline.record.units[set] == 0)
      hash = seam::mix(hash, draw.groups[set].bits());
  }
  for (std::uint32_t stream = 0; stream < pipeline.record.bound_streams; ++stream) {
    seam::BufferAt at = resolved.vertices[stream];
    if (stream == 0 && pipeline.record.shifts_vertices) shift(at, pipeline.streams[0].stride);
    hash = seam::mix(seam::mix(hash, at.buffer), at.offset);
  }
  return hash | 1;
}

// Chooses between the two forms of a pipeline, for the draws of one recording. The form as written costs the GPU least,
// and a change of form costs a bind. So merging starts once enough draws could have shared a run to pay for that, and
// stops when runs keep ending early. A pass starts afresh, unless it does so with the first or the last pipeline of the
// pass before it.
class MergeChoice {
 public:
  static constexpr std::uint32_t draws_before_merging = 16;

  void begin_pass(bool first) {
    if (first) give_up();
    starts_pass_ = true;
    state_ = none;
  }
  // For draws that took the short path.
  void note_joined(std::uint32_t count) { credit_ = std::min(credit_ + count, most_credit); }
  // For a draw that could not join a run, nor can the next.
  void interrupt() {
    state_ = none;
    credit_ -= std::min(credit_, 1U);
    merging_ &= credit_ > 0;
  }
  void give_up() { *this = {}; }

  [[nodiscard]] bool may_merge_next() const { return merging_ || credit_ + 1 >= draws_before_merging; }

  // For a direct draw whose pipeline has a merged form. After an interruption, its state_of is not worth working out.
  template <class State>
  [[gnu::always_inline]] bool merges(PipelineHandle pipeline, State state) {
    if (starts_pass_) [[unlikely]] {
      if (pipeline != pipeline_ && pipeline != first_pipeline_) give_up();
      starts_pass_ = false;
      first_pipeline_ = pipeline;
    }
    const bool same_pipeline = std::exchange(pipeline_, pipeline) == pipeline;
    const std::uint64_t last = std::exchange(state_, state_ == none || !same_pipeline ? unknown : state());
    if (state_ != unknown && (last == state_ || last == unknown)) {
      note_joined(1);
    } else {
      credit_ -= std::min(credit_, cost_of_a_run);
    }
    merging_ = credit_ >= (merging_ ? 1 : draws_before_merging);
    return merging_;
  }

 private:
  // In draws.
  static constexpr std::uint32_t most_credit = 32;
  static constexpr std::uint32_t cost_of_a_run = 2;

  // No state_of is even.
  static constexpr std::uint64_t none = 0;
  static constexpr std::uint64_t unknown = 2;

  std::uint64_t state_ = none;
  std::uint32_t credit_ = 0;
  bool merging_ = false;
  bool starts_pass_ = false;
  PipelineHandle first_pipeline_;  // of the pass
  PipelineHandle pipeline_;
};

}  // namespace fenceline::detail
