#include "raw_passes.hpp"

#include <set>

namespace fenceline::bench {
namespace {

// No vertex shader reads what a pass wrote, so vertices need not wait.
constexpr PlainBarrier::Scope between_render_passes{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT |
        VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
    VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
    VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
        VK_ACCESS_2_SHADER_SAMPLED_READ_BIT};
constexpr PlainBarrier::Scope between_compute_passes{
    VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT, VK_ACCESS_2_SHADER_STORAGE_READ_BIT};

// The targets of the passes from `first` up to the next that waits.
std::set<Index> targets_from(const Plan& plan, std::size_t first) {
  std::set<Index> targets;
  for (std::size_t pass = first; pass < plan.passes.size() && (pass == first || !plan.passes[pass].waits); ++pass) {
    for (const Index target : plan.passes[pass].targets()) targets.insert(target);
  }
  return targets;
}

PlainBarrier barrier_between(const std::set<Index>& drawn, const std::set<Index>& to_draw,
                             const RawResources& resources) {
  PlainBarrier barrier{drawn.empty() && to_draw.empty() ? between_compute_passes : between_render_passes};
  for (Index texture = 0; texture < resources.textures.size(); ++texture) {
    const auto layout = [&](const std::set<Index>& targets) {
      return targets.contains(texture) ? VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL : resources.resting_layout(texture);
    };
    if (layout(drawn) != layout(to_draw)) barrier.change(resources.textures[texture], layout(drawn), layout(to_draw));
  }
  return barrier;
}

}  // namespace

std::vector<RawPass> prepare_passes(const Plan& plan, const RawResources& resources) {
  std::vector<RawPass> prepared;
  std::set<Index> drawn;
  for (const PassPlan& pass : plan.passes) {
    RawPass raw;
    if (prepared.empty() || pass.waits) {
      std::set<Index> to_draw = targets_from(plan, prepared.size());
      raw.before = barrier_between(drawn, to_draw, resources);
      drawn = std::move(to_draw);
    }
    const auto attachment = [&](Index texture, VkClearValue clear) {
      return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageView = resources.textures[texture].view,
                                       .imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL,
                                       .loadOp = pass.clears ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                                       .clearValue = clear};
    };
    for (const Index color : pass.colors) raw.colors.push_back(attachment(color, {}));
    if (pass.depth != no_index) raw.depth = attachment(pass.depth, {.depthStencil = {1, 0}});
    if (!pass.is_compute()) raw.size = {plan.size_of(pass).width, plan.size_of(pass).height};
    prepared.push_back(std::move(raw));
  }
  prepared.back().after = barrier_between(drawn, {}, resources);
  return prepared;
}

}  // namespace fenceline::bench
