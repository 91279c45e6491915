#pragma once

#include "record/deferred_draws.hpp"
#include "record/merge_choice.hpp"
#include "record/open_run.hpp"
#include "record/targets.hpp"

namespace fenceline::detail {

// Checks the commands of a render pass, and hands them to the open list. None of this takes the lock.
class RenderEncoder {
 public:
  explicit RenderEncoder(Stream& stream) : stream_(stream), targets_(stream.uses) {}

  // Checks the targets of a pass, which `begin` then starts in the open list.
  Result<seam::RenderPass> resolve(const RenderPassDesc& desc, const Call& call) {
    return targets_.resolve(desc, call);
  }
  void begin(seam::RenderPass& pass, std::string_view name);
  void end();

  [[nodiscard]] OpenRun& run() { return run_; }
  // Records a direct draw that passes its checks, and that there is no reason to merge. Anything else, right or wrong,
  // is left to the caller. See record/plain_draws.hpp.
  bool try_as_written(const Draw& draw);
  // The full path: it takes any draw, and says what is wrong with one. One that may be reordered may be deferred.
  Result<> draw(const Draw& draw, bool may_reorder, const Call& call);
  void issue_deferred_draws();

  Result<> set_viewport(Rect viewport, const Call& call);
  void set_scissor(Rect scissor);
  void set_stencil_reference(std::uint8_t reference);
  [[nodiscard]] Extent size() const { return targets_.size(); }

 private:
  struct Pass {
    seam::CommandList* list = nullptr;
    const PipelineFacts* checked_pipeline = nullptr;  // it fits the targets
    bool may_merge = false;
    std::uint32_t draws_counted = 0;  // up to the last that did not join a run
    bool scissor_is_empty = false;
    bool viewport_is_empty = false;

    [[nodiscard]] bool hides_draws() const { return scissor_is_empty || viewport_is_empty; }
  };

  bool fits_targets(const PipelineFacts& pipeline) {
    if (&pipeline == pass_.checked_pipeline) return true;
    if (pipeline.compute || !same_bytes(pipeline.targets, targets_.layout())) return false;
    pass_.checked_pipeline = &pipeline;
    return true;
  }
  void take_counts(const Draw& draw) {
    resolved_.index_type = draw.index_type;
    resolved_.count = draw.count;
    resolved_.instances = draw.instances;
    resolved_.first = draw.first;
    resolved_.base_vertex = draw.base_vertex;
    resolved_.first_instance = draw.first_instance;
  }
  void count_draw() { pass_.draws_counted = ++stream_.counts.draws; }
  void count_as_written(std::uint32_t spared_bytes) {
    ++stream_.counts.unmerged_draws;
    stream_.transients.note_spared(spared_bytes);
  }

  bool find_slowly(BufferSlice slice, Usage usage, std::uint32_t alignment, std::uint64_t size, seam::BufferAt& at);
  bool try_groups(const Draw& draw, const PipelineFacts& pipeline);
  bool try_buffers(const Draw& draw, const PipelineFacts& pipeline);

  Result<> resolve_all_but_inputs(const Draw& draw, const PipelineFacts& pipeline, const Call& call);
  Result<> resolve_buffers(const Draw& draw, const PipelineFacts& pipeline, const Call& call);
  Result<> resolve_inputs(const Draw& draw, const PipelineFacts& pipeline, bool& merged, const Call& call);
  void change_state();
  [[gnu::cold]] Error explain_pipeline(PipelineHandle handle, const Call& call);

  OpenRun run_;
  Stream& stream_;
  Pass pass_;
  MergeChoice choice_;
  bool streams_allow_merging_ = true;  // of the draw in hand
  seam::Draw resolved_;                // kept, since clearing a new one would cost as much as filling it
  Forms forms_{};
  Targets targets_;
  DeferredDraws deferred_;
};

}  // namespace fenceline::detail
