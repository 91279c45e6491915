#pragma once

#include "objects.hpp"

namespace fenceline::metal {

/// The drawables of a layer at one size. The layer owns their textures, so there is nothing here to rebuild.
class Swapchain final : public seam::Swapchain {
 public:
  Swapchain(Backend& backend, const Ref<CA::MetalLayer>& layer, Extent extent);
  ~Swapchain() override;

  Result<seam::Acquired> acquire() override;
  Result<seam::Fit> present() override;

  /// What keeps the texture of the last drawable acquired, and its view.
  [[nodiscard]] const Ref<MTL::Texture>& image() const { return image_.plain; }

 private:
  Backend& backend_;
  Ref<CA::MetalLayer> layer_;
  Ref<CA::MetalDrawable> drawable_;
  Texture image_;
};

}  // namespace fenceline::metal
