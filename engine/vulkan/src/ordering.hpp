#pragma once

#include "barriers.hpp"
#include "hazards.hpp"

namespace fenceline::vulkan {

// Records the barriers and layout changes that make a list run as if in order. A list waits for all before it as it
// starts, and leaves every texture at rest, so recordings can be made side by side or abandoned.
class Ordering {
 public:
  explicit Ordering(const Context& context) : barriers_(context) {}

  void begin_list(VkCommandBuffer commands);
  void end_list();

  [[nodiscard]] Hazards& hazards() { return hazards_; }

  // Before anything is noted of a pass. The second returns whether the barrier depends on what the draws use.
  void prepare();
  bool prepare_pass(std::span<const seam::Subresource> targets);
  // Before the pass's first command. Unless it is whole, more may be noted.
  void before_pass(bool whole);
  void after_pass();

  void before_dispatch();

  // For commands that Hazards does not hear of, in the given stages. The caller adds its layout changes after the
  // first, which leaves every texture at rest; the second makes them wait for all before them.
  Barriers& prepare_untracked();
  void before_untracked(VkPipelineStageFlags2 stages);

  // The user may put any command between any two passes from now on.
  void lend();

 private:
  void rest_targets(Scope later, std::span<const seam::Subresource> but = {});
  void displace_targets(VkPipelineStageFlags2 earlier);
  void record(Wait wait);

  VkCommandBuffer commands_{};
  Barriers barriers_;
  Hazards hazards_;
  VkPipelineStageFlags2 untracked_ = 0;  // the stages of commands that the next has to wait for, whatever it uses
  bool lent_ = false;
  std::span<const seam::Subresource> targets_;  // of the pass that has yet to begin

  // Targets stay in their layout until something has to wait for a target anyway, so changing back costs no overlap.
  std::vector<seam::Subresource> displaced_;
};

}  // namespace fenceline::vulkan
