#include "ordering.hpp"

#include <algorithm>
#include <bit>

namespace fenceline::vulkan {
namespace {

namespace phase = seam::phase;

constexpr VkAccessFlags2 of_blocks =
    VK_ACCESS_2_UNIFORM_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT;
constexpr VkAccessFlags2 target_writes =
    VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;

// In the order of the phases' bits.
constexpr std::array<Scope, phase::count> scopes{{
    {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT},
    {VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT,
     VK_ACCESS_2_INDEX_READ_BIT | VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT | of_blocks},
    {VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, of_blocks},
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, of_blocks},
    {VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT},
    {VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT},
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT},
    {VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT |
         VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
     VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | target_writes},
}};

Scope scope_of(unsigned phases) {
  Scope all;
  for (; phases != 0; phases &= phases - 1) {
    all.stages |= scopes[std::countr_zero(phases)].stages;
    all.accesses |= scopes[std::countr_zero(phases)].accesses;
  }
  return all;
}

Scope writes_of(unsigned phases) {
  const Scope all = scope_of(phases);
  return {all.stages, all.accesses & (VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | target_writes)};
}

VkImageSubresourceRange range_of(const seam::Subresource& target) {
  return {native(target.texture).aspects, target.mip, 1, target.layer, 1};
}

VkImageLayout target_layout(const Texture& texture) { return texture.layout(VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL); }

bool is_among(const seam::Subresource& target, std::span<const seam::Subresource> targets) {
  return std::ranges::find(targets, target) != targets.end();
}

}  // namespace

void Ordering::begin_list(VkCommandBuffer commands) {
  commands_ = commands;
  hazards_.forget();
  untracked_ = all_commands;
  lent_ = false;
}

void Ordering::end_list() { prepare_untracked(); }

void Ordering::after_pass() {
  hazards_.finish_command();
  if (lent_) prepare_untracked();
}

// `later` includes the targets' own stages, so that any barrier which waits for the targets also waits for this.
void Ordering::rest_targets(Scope later, std::span<const seam::Subresource> but) {
  std::erase_if(displaced_, [&](const seam::Subresource& target) {
    if (is_among(target, but)) return false;
    const Texture& texture = native(target.texture);
    barriers_.change(texture, range_of(target), target_layout(texture), texture.resting_layout,
                     writes_of(phase::targets), later);
    return true;
  });
}

// A change of layout has to follow some stage, to be chained to earlier barriers. The first one holds nothing up.
void Ordering::displace_targets(VkPipelineStageFlags2 earlier) {
  for (const seam::Subresource& target : std::exchange(targets_, {})) {
    const Texture& texture = native(target.texture);
    if (target_layout(texture) == texture.resting_layout || is_among(target, displaced_)) continue;
    const Scope touched = writes_of(hazards_.phases_of(seam::Use::of(target)) | phase::indirect);
    barriers_.change(texture, range_of(target), texture.resting_layout, target_layout(texture),
                     {earlier | touched.stages, earlier != 0 ? all_writes.accesses : touched.accesses},
                     scope_of(phase::targets));
    displaced_.push_back(target);
  }
}

void Ordering::record(Wait wait) {
  const VkPipelineStageFlags2 untracked = std::exchange(untracked_, 0);
  if ((wait.earlier & phase::targets) != 0) rest_targets(scope_of(wait.later | phase::targets), targets_);
  displace_targets(untracked);
  if (untracked != 0) {
    barriers_.wait(commands_, {untracked, all_writes.accesses});
  } else if (wait.earlier != 0) {
    barriers_.wait(commands_, writes_of(wait.earlier), scope_of(wait.later));
  } else {
    barriers_.apply_changes(commands_);
  }
}

void Ordering::prepare() {
  constexpr std::size_t most_displaced = 256;  // since each pass looks through them
  if (!lent_ && !hazards_.is_full() && displaced_.size() < most_displaced) return;
  prepare_untracked();
  hazards_.forget();
  untracked_ = all_commands;
}

void Ordering::before_dispatch() {
  const Wait wait = hazards_.wait_for_noted(phase::of_dispatches);
  if (wait.earlier != 0 || untracked_ != 0) record(wait);
  hazards_.finish_command();
  prepare();  // for the next one
}

bool Ordering::prepare_pass(std::span<const seam::Subresource> targets) {
  prepare();
  targets_ = targets;
  for (const seam::Subresource& target : targets) hazards_.note(seam::Use::of(target));
  return !hazards_.is_empty();
}

void Ordering::before_pass(bool whole) {
  record(whole ? hazards_.wait_for_noted(phase::of_draws) : hazards_.wait_for_all(phase::of_draws));
}

Barriers& Ordering::prepare_untracked() {
  rest_targets(all_accesses);
  barriers_.apply_changes(commands_);
  return barriers_;
}

void Ordering::before_untracked(VkPipelineStageFlags2 stages) {
  barriers_.wait(commands_);
  hazards_.forget();
  untracked_ = stages;
}

void Ordering::lend() {
  prepare_untracked();
  before_untracked(all_commands);
  lent_ = true;
}

}  // namespace fenceline::vulkan
