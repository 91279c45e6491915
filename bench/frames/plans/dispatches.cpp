// A frame of small dispatches, none of which depends on another.
#include <frame_shaders.hpp>

#include "plans.hpp"

namespace fenceline::bench::plans {

void dispatches(Plan& plan) {
  constexpr std::uint32_t threads = 4'096;
  struct Job {
    std::uint32_t seed;
    float time;
  };
  const std::span<Job> jobs = plan.keep(std::vector<Job>(200));
  Batch batch{.loop = Loop::dispatches,
              .pipeline = plan.add(PipelinePlan{.compute = frame_shaders::fill_comp}),
              .constants = jobs};
  for (Job& job : jobs) {
    const Index values = plan.add(BufferPlan{{.usage = Usage::storage, .size = threads * sizeof(std::uint32_t)}});
    job.seed = values * threads;
    plan.add_dial(job.time);
    plan.result_buffers.push_back(values);
    batch.calls.push_back(
        {plan.add(GroupPlan{{{Role::storage, values}}}), {no_index, no_index}, no_index, threads / workgroup_size});
  }
  plan.add({.batches = {batch}});
}

}  // namespace fenceline::bench::plans
