#pragma once

#include "context.hpp"

namespace fenceline::vulkan {

class Surface final : public seam::Surface {
 public:
  static Result<std::unique_ptr<seam::Surface>> create(Context& context, const SurfaceMaker& make);
  explicit Surface(Context& context) : context_(context) {}
  ~Surface() override { context_.vkDestroySurfaceKHR(context_.instance, handle_, nullptr); }

  Result<std::unique_ptr<seam::Swapchain>> create_swapchain(const SurfaceDesc& desc, seam::Swapchain* old) override;

 private:
  Context& context_;
  VkSurfaceKHR handle_{};
};

}  // namespace fenceline::vulkan
