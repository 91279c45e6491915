#include "schedule/surfaces.hpp"

#include <algorithm>

namespace fenceline::detail {
namespace {

Result<> check_size(const Context& context, Extent size, const Call& call) {
  const std::uint32_t most = context.info().limits.texture_size;
  if (size.width <= most && size.height <= most && size.depth == 1) return {};
  return misuse(call, "a surface cannot be ", describe(size), "; this device draws up to ", most, "x", most);
}

Result<> check_mode(PresentMode mode, const Call& call) {
  const std::string bad = bad_enumerator("PresentMode", mode, PresentMode::immediate);
  return bad.empty() ? Result<>() : misuse(call, bad);
}

}  // namespace

Result<std::shared_ptr<SurfaceState>> Surfaces::create(const Held& held, std::shared_ptr<Core> device,
                                                       std::unique_ptr<seam::Surface>& window, const SurfaceDesc& desc,
                                                       const Call& call) {
  FENCELINE_TRY(services_.context.check_not_lost(held));
  FENCELINE_TRY(check_size(services_.context, desc.size, call));
  FENCELINE_TRY(check_mode(desc.present_mode, call));
  auto surface = std::make_shared<SurfaceState>(std::move(device), *this, std::move(window), desc);
  open_.push_back(surface.get());
  return surface;
}

void Surfaces::close_all(Lock& lock) {
  while (!open_.empty()) open_.front()->close(lock);
}

SurfaceState::SurfaceState(std::shared_ptr<Core> device, Surfaces& surfaces, std::unique_ptr<seam::Surface> window,
                           const SurfaceDesc& desc)
    : device_(std::move(device)),
      surfaces_(surfaces),
      format_(window ? window->format : Format::rgba8_srgb),
      desc_(desc) {
  if (window) swapchains_.emplace(surfaces.services_, std::move(window));
}

SurfaceState::~SurfaceState() {
  Visit visit(surfaces_.services_.context);
  const auto is_open = [&] { return std::ranges::count(surfaces_.open_, this) > 0; };
  if (visit && is_open()) close(visit.lock);
  // Otherwise the device closes it as it goes, and its window must last until then.
  while (is_open()) surfaces_.closed_.wait(visit.lock);
}

void SurfaceState::set_present_mode(PresentMode mode, const Call& call) {
  if (const Result<> known = check_mode(mode, call); !known) return surfaces_.services_.context.announce(known.error());
  desc_changed_ |= std::exchange(desc_.present_mode, mode) != mode;
}

void SurfaceState::free_old_swapchains(Lock& lock) {
  if (swapchains_) swapchains_->free_finished(lock);
}

Result<TextureHandle> SurfaceState::acquire(Lock& lock, const Call& call) {
  if (desc_.size.width == 0 || desc_.size.height == 0) return TextureHandle();
  FENCELINE_TRY(check_size(surfaces_.services_.context, desc_.size, call));
  const auto image = swapchains_ ? swapchains_->acquire(lock, desc_, std::exchange(desc_changed_, false))
                                 : acquire_offscreen(lock, call);
  FENCELINE_TRY(image);
  if (*image == nullptr) return TextureHandle();
  return surfaces_.textures_.add_backbuffer(lock, **image, swapchains_ ? swapchains_->current() : nullptr, call.where);
}

Result<seam::Texture*> SurfaceState::acquire_offscreen(Lock& lock, const Call& call) {
  Resources& resources = surfaces_.resources_;
  if (!offscreen_ || resources.at(offscreen_).native->shape.size != desc_.size) {
    resources.destroy(lock, std::exchange(offscreen_, {}), call.where);
    const TextureDesc desc{.name = "offscreen surface", .usage = Usage::target, .format = format_, .size = desc_.size};
    Ticket unused;
    const auto added = surfaces_.contents_.create(lock, desc, seam::graphics_queue, unused, call);
    FENCELINE_TRY(added);
    offscreen_ = *added;
  }
  return resources.at(offscreen_).native;
}

void SurfaceState::close(Lock& lock) {
  if (swapchains_) swapchains_->close(lock);
  surfaces_.resources_.destroy(lock, std::exchange(offscreen_, {}), Where());
  std::erase(surfaces_.open_, this);
  surfaces_.closed_.notify(lock);
}

}  // namespace fenceline::detail
