#pragma once

#include "record/uses.hpp"

namespace fenceline::detail {

// Checks the targets of a render pass, one by one, and keeps what its draws are checked against.
class Targets {
 public:
  explicit Targets(Uses& uses) : uses_(uses) {}

  // Forgets the last pass. What it returns has no label yet, and lasts until the next call.
  Result<seam::RenderPass> resolve(const RenderPassDesc& desc, const Call& call);

  [[nodiscard]] Extent size() const { return pass_.size; }
  [[nodiscard]] const TargetLayout& layout() const { return pass_.layout; }
  [[nodiscard]] std::span<const seam::Subresource> all() const { return pass_.all; }

 private:
  struct Pass {
    Extent size{};
    TargetLayout layout;
    std::vector<seam::Subresource> all;  // with those that are resolved into
    std::vector<seam::ColorTarget> color;
  };

  Result<> add(const ColorTarget& color, const Call& call);
  Result<seam::DepthTarget> add(const DepthTarget& depth, const Call& call);
  Result<> resolve_clear(const ColorTarget& color, Format format, seam::ColorTarget& resolved, const Call& call);
  Result<seam::Subresource> find(TextureHandle texture, std::uint32_t mip, std::uint32_t layer, const Call& call);
  Result<> agree_on_samples(TextureHandle texture, const TextureShape& shape, const Call& call);
  template <class... Parts>
  [[gnu::cold, gnu::noinline]] Error fault(const Call& call, TextureHandle texture, const Parts&... parts) {
    return misuse(call, uses_.resources().describe(texture), parts...);
  }

  Uses& uses_;
  Pass pass_;
};

}  // namespace fenceline::detail
