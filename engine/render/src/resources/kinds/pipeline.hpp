#pragma once

#include <fenceline/seam/merging.hpp>

#include "resources/registry.hpp"

namespace fenceline::detail {

// The formats and sample count that a pipeline and a pass must agree on.
struct TargetLayout {
  std::array<Format, max_color_targets> color{};
  Format depth{};
  std::uint8_t samples = 1;
};

struct StreamLayout {
  std::uint32_t stride = 0;
  std::uint32_t used_bytes = 0;  // of one element
  bool per_instance = false;
};

// One way to run a pipeline.
struct PipelineForm {
  const seam::Pipeline* native = nullptr;
  std::array<const FormLayout*, max_groups> sets{};  // null for those that it does not use
};

// All that draws and dispatches are checked against.
struct PipelineFacts {
  bool compute = false;
  bool writes = false;  // through any binding

  std::uint32_t constants_bytes = 0;
  std::uint32_t set_count = 0;  // up to the last that it uses
  std::uint32_t stream_count = 0;
  std::array<StreamLayout, max_vertex_streams> streams{};
  PipelineForm as_written{};
  PipelineForm merged{};  // with no native pipeline if there is none
  seam::RecordLayout record{};
  std::uint32_t record_bytes = 0;  // with its command
  TargetLayout targets{};

  void add_to_layouts(const Held&, int users) const {
    for (const PipelineForm* form : {&as_written, &merged}) {
      for (const FormLayout* layout : form->sets) {
        if (layout != nullptr) layout->users += users;
      }
    }
  }
};

template <>
struct Traits<PipelineKind> {
  static constexpr std::string_view name = "pipeline";

  struct Shared {
    std::atomic<bool> destroyed = false;  // for a run of draws, which does not look the handle up again
    const PipelineFacts facts{};
  };

  struct Guarded {
    std::unique_ptr<seam::Pipeline> native;
  };

  static void retire(const Held& held, const Stores&, Shared& pipeline, Guarded&) {
    pipeline.destroyed = true;
    pipeline.facts.add_to_layouts(held, -1);
  }

  static void reclaim(const Held&, const Stores&, Shared&, Guarded& state, Garbage& garbage) {
    garbage.add(std::move(state.native));
  }
};

}  // namespace fenceline::detail
