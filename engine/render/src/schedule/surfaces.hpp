#pragma once

#include "schedule/frame_slots.hpp"
#include "schedule/swapchains.hpp"
#include "transfer/texture_contents.hpp"

namespace fenceline::detail {

// What the surfaces of a device use, and the list of them that its destructor closes.
class Surfaces {
 public:
  Surfaces(const Swapchains::Services& services, Resources& resources, Textures& textures, TextureContents& contents)
      : services_(services), resources_(resources), textures_(textures), contents_(contents) {}

  // The surface keeps `device`, of which this is a part. A null window makes one whose backbuffer is a texture.
  Result<std::shared_ptr<SurfaceState>> create(const Held& held, std::shared_ptr<Core> device,
                                               std::unique_ptr<seam::Surface>& window, const SurfaceDesc& desc,
                                               const Call& call);
  void close_all(Lock& lock);

 private:
  friend class SurfaceState;

  const Swapchains::Services services_;
  Resources& resources_;
  Textures& textures_;
  TextureContents& contents_;
  std::vector<SurfaceState*> open_;
  Condition closed_;
};

// The state behind a Surface. One thread uses it at a time.
class SurfaceState {
 public:
  // How Frames paces this surface.
  struct Pacing {
    FrameSlots slots;
    bool frame_open = false;
    std::optional<std::uint64_t> frames_shown_at_last_skip;
  };

  SurfaceState(std::shared_ptr<Core> device, Surfaces& surfaces, std::unique_ptr<seam::Surface> window,
               const SurfaceDesc& desc);
  // It takes the lock.
  ~SurfaceState();

  [[nodiscard]] const Core& device() const { return *device_; }
  [[nodiscard]] Format format() const { return format_; }
  void resize(Extent size) { desc_changed_ |= std::exchange(desc_.size, size) != size; }
  void set_present_mode(PresentMode mode, const Call& call);
  [[nodiscard]] Pacing& pacing() { return pacing_; }

  void free_old_swapchains(Lock& lock);
  // The backbuffer for the next frame, or null if that must be skipped. The caller destroys it as the frame ends.
  Result<TextureHandle> acquire(Lock& lock, const Call& call);
  // Null without a window.
  [[nodiscard]] seam::Swapchain* swapchain() const { return swapchains_ ? swapchains_->current().get() : nullptr; }
  Result<> present(Lock& lock, Ticket ticket) {
    return swapchains_ ? swapchains_->present(lock, ticket.value) : Result<>();
  }
  // Waits for its frames, and frees all that is native.
  void close(Lock& lock);

 private:
  Result<seam::Texture*> acquire_offscreen(Lock& lock, const Call& call);

  const std::shared_ptr<Core> device_;
  Surfaces& surfaces_;
  const Format format_;
  SurfaceDesc desc_;
  bool desc_changed_ = false;
  std::optional<Swapchains> swapchains_;
  TextureHandle offscreen_;
  Pacing pacing_;
};

}  // namespace fenceline::detail
