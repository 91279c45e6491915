// The calls for frames and surfaces.
#include "api/core.hpp"

namespace fenceline {

using detail::Lock;

Result<Frame> Device::begin_frame(Surface& surface, Where where) { return begin_frame(&surface, where); }

Result<Frame> Device::begin_frame(Where where) { return begin_frame(nullptr, where); }

Result<Frame> Device::begin_frame(const Surface* surface, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<Frame> {
    const detail::Call call{"begin_frame", where};
    if (surface != nullptr && (!surface->state_ || &surface->state_->device() != core_.get()))
      return misuse(call, "the surface belongs to another device, or has been moved from");
    const auto begun = core_->frames.begin(lock, surface != nullptr ? surface->state_ : nullptr, call);
    FENCELINE_TRY(begun);
    Frame frame(core_, begun->recording);
    frame.skipped_ = surface != nullptr && !begun->backbuffer;
    frame.backbuffer_ = begun->backbuffer;
    if (begun->backbuffer) frame.size_ = core_->resources.at(begun->backbuffer).native->shape.size;
    frame.number_ = begun->number;
    return frame;
  });
}

void Device::set_frames_in_flight(std::uint32_t count, Where where) {
  (void)serve(core(),
              [&](Lock& lock) { return core_->frames.set_in_flight(lock, count, {"set_frames_in_flight", where}); });
}

std::uint32_t Device::frames_in_flight() const {
  const Lock lock(core().context.mutex());
  return core_->frames.in_flight(lock);
}

Result<Surface> Device::create_surface(const SurfaceDesc& desc, Where where) {
  return seam::Access::create_surface(*this, nullptr, desc, where);
}

detail::SurfaceState& Surface::state() const {
  if (!state_) abort_with({ErrorCode::misuse, "a Surface was used after it was moved from"});
  return *state_;
}

void Surface::resize(Extent size) { state().resize(size); }

void Surface::set_present_mode(PresentMode mode, Where where) {
  state().set_present_mode(mode, {"set_present_mode", where});
}

Format Surface::format() const { return state().format(); }

}  // namespace fenceline
