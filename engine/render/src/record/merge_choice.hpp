#pragma once

#include <algorithm>
#include <utility>

#include <fenceline/seam/hash.hpp>
#include "resources/kinds/pipeline.hpp"

namespace fenceline::detail {

// A hash of all that would make a merged draw end the run before it; never 0. Two states with one hash only cost time.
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
    if (stream == 0 && pipeline.record.shifts_vertices) (void)pipeline.streams[0].stride.shift(at);
    hash = seam::mix(seam::mix(hash, at.buffer), at.offset);
  }
  return hash | 1;
}

// Chooses between the two forms of a pipeline, for the draws of one recording. The form as written costs the GPU least, and
// a change of form costs a bind. So merging starts once enough draws could have shared a run to pay for that, and stops
// when runs keep ending early. A pass starts afresh, unless it goes on with the pipeline of the pass before it.
class MergeChoice {
 public:
  static constexpr std::uint32_t draws_before_merging = 16;

  void begin_pass(bool first) {
    if (first) give_up();
    starts_pass_ = true;
    state_ = 0;
  }
  // For draws that took the short path.
  void note_joined(std::uint32_t count) { credit_ = std::min(credit_ + count, most_credit); }
  // The next draw could not join a run, whatever it is.
  void interrupt() { state_ = 0; }
  void give_up() { *this = {}; }

  // For a direct draw whose pipeline has a merged form.
  bool merges(std::uint64_t state, PipelineHandle pipeline) {
    if (std::exchange(starts_pass_, false) && pipeline != pipeline_) give_up();
    pipeline_ = pipeline;
    if (std::exchange(state_, state) == state) {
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
  static constexpr std::uint32_t cost_of_a_run = 4;

  std::uint64_t state_ = 0;
  std::uint32_t credit_ = 0;
  bool merging_ = false;
  bool starts_pass_ = false;
  PipelineHandle pipeline_;
};

}  // namespace fenceline::detail
