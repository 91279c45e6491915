#include "surfaces.hpp"

#include <algorithm>

#include "queues.hpp"
#include "registry.hpp"
#include "textures.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

std::uint64_t bytes_of(const seam::Swapchain& swapchain, Format format) {
  return packed_bytes(format, swapchain.size) * swapchain.image_count;
}

Result<> check_size(Core& core, Extent size, const Call& call) {
  const std::uint32_t most = core.info.limits.texture_size;
  if (size.width <= most && size.height <= most && size.depth == 1) return {};
  return misuse(call, "a surface cannot be ", describe(size), "; this device draws up to ", most, "x", most);
}

Result<> check_mode(PresentMode mode, const Call& call) {
  const std::string bad = bad_enumerator("PresentMode", mode, PresentMode::immediate);
  return bad.empty() ? Result<>() : misuse(call, bad);
}

}  // namespace

SurfaceState::SurfaceState(std::shared_ptr<Core> device, std::unique_ptr<seam::Surface> native,
                           const SurfaceDesc& initial)
    : core(std::move(device)),
      format(native ? native->format : Format::rgba8_srgb),
      desc(initial),
      window_(std::move(native)) {
  const Lock lock(core->mutex);
  core->surfaces.push_back(this);
}

SurfaceState::~SurfaceState() {
  Visit visit(*core);
  if (!visit) {  // the device closes it as it goes, and its window must last until then
    core->surface_closed.wait(visit.lock, [&] { return std::ranges::count(core->surfaces, this) == 0; });
    return;
  }
  visit.lock.unlock();
  close();
}

Result<seam::Texture*> SurfaceState::acquire(const Call& call) {
  if (desc.size.width == 0 || desc.size.height == 0) return nullptr;
  FENCELINE_TRY(check_size(*core, desc.size, call));
  if (!window_) return acquire_offscreen(call);

  // A second try, because a window that has just been resized can be drawn to at once.
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (changed || !swapchain) {
      Lock lock(core->mutex);
      FENCELINE_TRY(with_relief(*core, lock, {"swapchain", "", packed_bytes(format, desc.size)}, [&] {
        const Unlocked unlocked(lock);
        return rebuild();
      }));
    }
    if (!swapchain || acquired_.image != nullptr) break;
    const auto acquired = swapchain->acquire();
    if (!acquired) return from_backend(*core, acquired.error());
    acquired_ = *acquired;
    if (acquired_.fit != seam::Fit::out_of_date) break;
    changed = true;
  }
  return acquired_.image;
}

Result<seam::Texture*> SurfaceState::acquire_offscreen(const Call& call) {
  Lock lock(core->mutex);
  if (!offscreen_ || core->textures.at(offscreen_).native->shape.size != desc.size) {
    destroy(*core, lock, std::exchange(offscreen_, {}), call.where);
    const auto added = add_texture(
        *core, lock, {.name = "offscreen surface", .usage = Usage::target, .format = format, .size = desc.size},
        seam::graphics_queue, call);
    FENCELINE_TRY(added);
    offscreen_ = added->resource;
  }
  return core->textures.at(offscreen_).native;
}

Result<> SurfaceState::present(std::uint64_t value) {
  if (!window_) return {};
  last_use_ = value;
  const seam::Fit acquired_fit = std::exchange(acquired_, {}).fit;
  const auto presented = swapchain->present();
  const seam::Fit fit = presented ? std::max(acquired_fit, *presented) : seam::Fit::out_of_date;
  // Some systems call every swapchain suboptimal, so that is worth one rebuild and no more.
  changed |= fit == seam::Fit::out_of_date || (fit == seam::Fit::suboptimal && !rebuilt_for_suboptimal_);
  rebuilt_for_suboptimal_ = fit != seam::Fit::good;
  if (!presented) return from_backend(*core, presented.error());
  return {};
}

// An image that an abandoned frame acquired still owes its swapchain a submission.
Result<> SurfaceState::give_back_image() {
  if (acquired_.image == nullptr) return {};
  const auto value = submit(*core, seam::graphics_queue, nullptr, swapchain.get());
  FENCELINE_TRY(value);
  last_use_ = *value;
  acquired_ = {};
  return {};
}

Result<> SurfaceState::rebuild() {
  FENCELINE_TRY(give_back_image());
  auto created = window_->create_swapchain(desc, swapchain.get());
  if (swapchain) old_swapchains_.push({std::move(swapchain), last_use_});
  if (!created || !*created) free_old_swapchains();  // a window takes no new swapchain beside one that was not replaced
  if (!created) return from_backend(*core, created.error());
  changed = false;
  if (!*created) return {};
  // It keeps its window alive, and lets go of that as it is deleted.
  swapchain.reset(created->release(), [window = window_](seam::Swapchain* native) mutable {
    delete native;
    window.reset();
  });
  core->swapchain_bytes += bytes_of(*swapchain, format);
  return {};
}

void SurfaceState::reclaim() {
  const std::uint64_t completed = core->lost ? UINT64_MAX : core->queues[seam::graphics_queue].completed.load();
  while (!old_swapchains_.empty() && old_swapchains_.front().last_use <= completed) {
    core->swapchain_bytes -= bytes_of(*old_swapchains_.pop().swapchain, format);
  }
}

void SurfaceState::free_old_swapchains() {
  wait_before_freeing(*core, seam::graphics_queue, last_use_);
  reclaim();
}

void SurfaceState::close() {
  if (window_) {
    (void)give_back_image();
    if (swapchain) old_swapchains_.push({std::move(swapchain), last_use_});
    free_old_swapchains();
    window_.reset();
  }
  Lock lock(core->mutex);
  destroy(*core, lock, std::exchange(offscreen_, {}), Where());
  std::erase(core->surfaces, this);
  core->surface_closed.notify_all();
}

}  // namespace detail

detail::SurfaceState& Surface::state() const {
  if (!state_) abort_with({ErrorCode::misuse, "a Surface was used after it was moved from"});
  return *state_;
}

void Surface::resize(Extent size) { state().changed |= std::exchange(state().desc.size, size) != size; }

void Surface::set_present_mode(PresentMode mode, Where where) {
  if (const Result<> known = detail::check_mode(mode, {"set_present_mode", where}); !known)
    return announce(*state().core, known.error());
  state().changed |= std::exchange(state().desc.present_mode, mode) != mode;
}

Format Surface::format() const { return state().format; }

Result<Surface> Device::create_surface(const SurfaceDesc& desc, Where where) {
  return seam::Access::create_surface(*this, nullptr, desc, where);
}

Result<Surface> seam::Access::create_surface(Device& device, std::unique_ptr<seam::Surface> window,
                                             const SurfaceDesc& desc, Where where) {
  return serve(device.core(), [&](detail::Lock& lock) -> Result<fenceline::Surface> {
    lock.unlock();
    const detail::Call call{"create_surface", where};
    FENCELINE_TRY(check_device(*device.core_));
    FENCELINE_TRY(detail::check_size(*device.core_, desc.size, call));
    FENCELINE_TRY(detail::check_mode(desc.present_mode, call));
    return fenceline::Surface(std::make_shared<detail::SurfaceState>(device.core_, std::move(window), desc));
  });
}

}  // namespace fenceline
