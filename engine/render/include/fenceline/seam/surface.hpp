// A window, as a backend sees it. The layer above decides when a swapchain is rebuilt and when it is freed.
#pragma once

#include <fenceline/render/surface.hpp>
#include <fenceline/seam/objects.hpp>
#include <memory>

namespace fenceline::seam {

/// How well a swapchain still fits its window.
enum class Fit : std::uint8_t { good, suboptimal, out_of_date };

/// The answer to Swapchain::acquire.
struct Acquired {
  Texture* image = nullptr;  ///< the swapchain's own, with Usage::target; null if none came in time
  Fit fit = Fit::good;
};

/// The images of a window at one size. It is freed after the last submission that names it has run.
class Swapchain : public Object {
 public:
  Extent size{};
  std::uint32_t image_count = 0;

  /// Takes the next image, waiting a short while at most. Before it is called again, one Submission names this.
  virtual Result<Acquired> acquire() = 0;
  /// Shows the image, after that Submission. If this is not called, the swapchain is about to be freed.
  virtual Result<Fit> present() = 0;
};

/// A window. It outlives its swapchains.
class Surface : public Object {
 public:
  Format format{};  ///< 8-bit sRGB

  /// Makes a swapchain of about that size, or returns null if the window has no area now. Either way, and also on
  /// failure, `old` is not used again, and is freed before the next call unless this one replaces it.
  virtual Result<std::unique_ptr<Swapchain>> create_swapchain(const SurfaceDesc& desc, Swapchain* old) = 0;
};

}  // namespace fenceline::seam
