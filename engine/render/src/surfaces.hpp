// When a swapchain is rebuilt, and when an old one is freed. All of this runs without the lock.
#pragma once

#include "diagnostics.hpp"

namespace fenceline::detail {

struct SurfaceState {
  SurfaceState(std::shared_ptr<Core> device, std::unique_ptr<seam::Surface> native, const SurfaceDesc& initial);
  ~SurfaceState();

  // The image for the next frame, or null if that must be skipped. After an abandoned frame it is the same one.
  Result<seam::Texture*> acquire(const Call& call);
  // Shows the acquired image, which the submission with this value has named.
  Result<> present(std::uint64_t value);
  // Frees the swapchains that have been replaced, and whose last frames have run.
  void reclaim();
  // Waits for its frames, and frees all that is native.
  void close();

  const std::shared_ptr<Core> core;
  const Format format;
  SurfaceDesc desc;
  bool changed = false;
  bool frame_open = false;
  std::uint64_t frames_shown_at_last_skip = UINT64_MAX;
  FrameSlots slots;
  std::shared_ptr<seam::Swapchain> swapchain;

 private:
  struct OldSwapchain {
    std::shared_ptr<seam::Swapchain> swapchain;
    std::uint64_t last_use;
  };

  Result<seam::Texture*> acquire_offscreen(const Call& call);
  Result<> rebuild();
  Result<> give_back_image();
  void free_old_swapchains();

  std::shared_ptr<seam::Surface> window_;
  TextureHandle offscreen_;
  seam::Acquired acquired_;
  bool rebuilt_for_suboptimal_ = false;
  std::uint64_t last_use_ = 0;
  // Only this surface's frames can submit their images, so no other recording holds them back.
  Fifo<OldSwapchain, 8> old_swapchains_;
};

}  // namespace fenceline::detail
