#pragma once

#include "transfer/submitter.hpp"

namespace fenceline::detail {

// The swapchains of one window: when a new one is made, and when an old one is freed.
class Swapchains {
 public:
  struct Services {
    Context& context;
    Timelines& timelines;
    Ledger& ledger;
    Relief& relief;
    Submitter& submitter;
  };

  Swapchains(const Services& services, std::unique_ptr<seam::Surface> window)
      : services_(services), window_(std::move(window)) {}

  [[nodiscard]] Format format() const { return window_->format; }
  [[nodiscard]] const std::shared_ptr<seam::Swapchain>& current() const { return current_; }

  // The image for the next frame, or null if that must be skipped. After an abandoned frame it is the same one.
  Result<seam::Texture*> acquire(Lock& lock, const SurfaceDesc& desc, bool desc_changed);
  // Shows the acquired image, which the submission with this value has named.
  Result<> present(Lock& lock, std::uint64_t value);
  // Frees those that have been replaced, and whose last frames have run.
  void free_finished(Lock& lock);
  // Waits for its frames, and lets go of all that is native.
  void close(Lock& lock);

 private:
  struct Old {
    std::shared_ptr<seam::Swapchain> swapchain;
    std::uint64_t last_use;
  };

  [[nodiscard]] std::uint64_t bytes_of(const seam::Swapchain& swapchain) const {
    return packed_bytes(format(), swapchain.size) * swapchain.image_count;
  }
  Result<> rebuild(Lock& lock, const SurfaceDesc& desc);
  Result<> give_back_image(Lock& lock);
  void retire_current();
  void wait_and_free_old(Lock& lock);

  const Services services_;
  std::shared_ptr<seam::Surface> window_;
  std::shared_ptr<seam::Swapchain> current_;
  seam::Acquired acquired_;
  bool stale_ = false;
  bool rebuilt_for_suboptimal_ = false;
  std::uint64_t last_use_ = 0;
  Fifo<Old, 8> old_;  // only this window's frames can submit their images, so no other recording holds them back
};

}  // namespace fenceline::detail
