#pragma once

#include "resources/resources.hpp"

namespace fenceline::detail {

// Makes pipelines.
class Pipelines {
 public:
  Pipelines(Context& context, Relief& relief, Resources& resources)
      : context_(context), relief_(relief), resources_(resources) {}

  // These check a description, and make its pipeline, with no owner yet.
  Result<PipelineHandle> add(Lock& lock, const RenderPipelineDesc& desc, const Call& call);
  Result<PipelineHandle> add(Lock& lock, const ComputePipelineDesc& desc, const Call& call);

 private:
  template <class Desc>
  Result<PipelineHandle> add_either(Lock& lock, const Desc& desc, const Call& call);

  Context& context_;
  Relief& relief_;
  Resources& resources_;
};

}  // namespace fenceline::detail
