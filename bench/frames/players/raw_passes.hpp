#pragma once

#include "raw_resources.hpp"

namespace fenceline::bench {

// What hand-written code spells out around each pass: its attachments, and the barriers.
struct RawPass {
  std::optional<PlainBarrier> before;
  std::optional<PlainBarrier> after;
  std::vector<VkRenderingAttachmentInfo> colors;
  VkRenderingAttachmentInfo depth{};
  VkExtent2D size{};
};

// One barrier comes before each run of independent passes, and one after the last. Each holds all the changes of layout
// that fall there.
std::vector<RawPass> prepare_passes(const Plan& plan, const RawResources& resources);

}  // namespace fenceline::bench
