#include "plan.hpp"

namespace fenceline::bench {

Sampler sampler_of(Role role) {
  if (role == Role::texture) return {};
  const Filter filter = role == Role::depth_target ? Filter::nearest : Filter::linear;
  Sampler sampler{filter, filter, filter, Wrap::clamp, Wrap::clamp, Wrap::clamp};
  if (role == Role::shadow_map) sampler.compare = Compare::less_equal;
  return sampler;
}

SetLayout GroupPlan::layout() const {
  SetLayout roles;
  for (const Entry& entry : entries) roles.push_back(entry.role);
  return roles;
}

std::vector<Index> PassPlan::targets() const {
  std::vector<Index> all = colors;
  if (depth != no_index) all.push_back(depth);
  return all;
}

Index Plan::add(const BufferPlan& buffer) {
  if (buffer.each_frame) sent_buffers.push_back(buffers.size());
  return append(buffers, buffer);
}

void Plan::add(PassPlan pass) {
  for (Batch& batch : pass.batches) {
    batch.number = batch_count_++;
    PipelinePlan& pipeline = pipelines[batch.pipeline];
    pipeline.constants_bytes = batch.constants.size() / batch.calls.size();
    pipeline.sets.clear();
    for (const Index group : {batch.view, batch.calls.front().group}) {
      if (group != no_index) pipeline.sets.push_back(groups[group].layout());
    }
    if (batch.loop != Loop::draw_blocks) continue;
    pipeline.sets.push_back({Role::draw_block});
    block_count += batch.calls.size();
    block_bytes = batch.blocks.stride();
  }
  passes.push_back(std::move(pass));
}

void Plan::turn_dials(std::uint32_t step, std::size_t most) {
  for (const Dial& dial : std::span(dials_).first(std::min(most, dials_.size())))
    *dial.value = dial.at_rest + 0.02F * static_cast<float>(step);
}

}  // namespace fenceline::bench
