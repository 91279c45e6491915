#pragma once

#include "resources/resources.hpp"

namespace fenceline::detail {

// Makes pipelines.
class Pipelines {
 public:
  Pipelines(Context& context, Relief& relief, GroupForms& forms, Resources& resources)
      : context_(context), relief_(relief), forms_(forms), resources_(resources) {}

  // These check a description, and make its pipeline, with no owner yet.
  Result<PipelineHandle> add(Lock& lock, const RenderPipelineDesc& desc, const Call& call);
  Result<PipelineHandle> add(Lock& lock, const ComputePipelineDesc& desc, const Call& call);

 private:
  template <class Desc>
  Result<PipelineHandle> add_either(Lock& lock, const Desc& desc, const Call& call);
  PipelineForm form_of(const Held& held, const seam::Pipeline& native, const seam::Program& program,
                       const seam::RecordLayout& record);
  PipelineFacts facts_of(const Held& held, const seam::Pipeline& native, const seam::Program& program);

  Context& context_;
  Relief& relief_;
  GroupForms& forms_;
  Resources& resources_;
};

}  // namespace fenceline::detail
