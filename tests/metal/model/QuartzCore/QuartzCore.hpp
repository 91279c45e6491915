// The model's stand-in for the part of metal-cpp's QuartzCore that the backend uses. See ../model.hpp.
#pragma once

#include <Metal/Metal.hpp>

using CGFloat = double;
struct CGSize {
  CGFloat width, height;
};

namespace CA {

class MetalDrawable : public MTL::Drawable {
 public:
  [[nodiscard]] MTL::Texture* texture() const;
};

class MetalLayer : public NS::Object {
 public:
  static MetalLayer* layer();
  void setDevice(MTL::Device* device);
  void setPixelFormat(MTL::PixelFormat format);
  void setFramebufferOnly(bool only);
  [[nodiscard]] CGSize drawableSize() const;
  void setDrawableSize(CGSize size);
  MetalDrawable* nextDrawable();
};

}  // namespace CA
