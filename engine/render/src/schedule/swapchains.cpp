#include "schedule/swapchains.hpp"

#include <algorithm>

namespace fenceline::detail {

Result<seam::Texture*> Swapchains::acquire(Lock& lock, const SurfaceDesc& desc, bool desc_changed) {
  stale_ |= desc_changed;
  // A second try, because a window that has just been resized can be drawn to at once.
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (stale_ || !current_) {
      FENCELINE_TRY(services_.relief.retry(lock, {"swapchain", "", packed_bytes(format(), desc.size)},
                                           [&] { return rebuild(lock, desc); }));
    }
    if (!current_ || acquired_.image != nullptr) break;
    const auto acquired = lock.without([&] { return current_->acquire(); });
    if (!acquired) return services_.context.note(lock, acquired.error());
    acquired_ = *acquired;
    if (acquired_.fit != seam::Fit::out_of_date) break;
    stale_ = true;
  }
  return acquired_.image;
}

Result<> Swapchains::present(Lock& lock, std::uint64_t value) {
  last_use_ = value;
  const seam::Fit acquired_fit = std::exchange(acquired_, {}).fit;
  const auto presented = lock.without([&] { return current_->present(); });
  const seam::Fit fit = presented ? std::max(acquired_fit, *presented) : seam::Fit::out_of_date;
  // Some systems call every swapchain suboptimal, so that is worth one rebuild and no more.
  stale_ |= fit == seam::Fit::out_of_date || (fit == seam::Fit::suboptimal && !rebuilt_for_suboptimal_);
  rebuilt_for_suboptimal_ = fit != seam::Fit::good;
  if (!presented) return services_.context.note(lock, presented.error());
  return {};
}

// An image that an abandoned frame acquired still owes its swapchain a submission.
Result<> Swapchains::give_back_image(Lock& lock) {
  if (acquired_.image == nullptr) return {};
  const auto ticket = services_.submitter.submit(lock, {.queue = seam::graphics_queue, .swapchain = current_.get()});
  FENCELINE_TRY(ticket);
  last_use_ = ticket->value;
  acquired_ = {};
  return {};
}

Result<> Swapchains::rebuild(Lock& lock, const SurfaceDesc& desc) {
  FENCELINE_TRY(give_back_image(lock));
  auto created = lock.without([&] { return window_->create_swapchain(desc, current_.get()); });
  retire_current();
  if (!created || !*created)
    wait_and_free_old(lock);  // a window takes no new swapchain beside one that was not replaced
  FENCELINE_TRY(created);
  stale_ = false;
  if (!*created) return {};
  // It keeps its window alive, and lets go of that as it is deleted.
  current_.reset(created->release(), [window = window_](seam::Swapchain* native) mutable {
    delete native;
    window.reset();
  });
  services_.ledger.add_swapchain(lock, bytes_of(*current_));
  return {};
}

void Swapchains::retire_current() {
  if (current_) old_.push({std::move(current_), last_use_});
}

void Swapchains::free_finished(Lock& lock) {
  while (!old_.empty() && old_.front().last_use <= services_.timelines.completed(lock)[seam::graphics_queue]) {
    services_.ledger.remove_swapchain(lock, bytes_of(*old_.front().swapchain));
    lock.free(old_.pop());
  }
}

void Swapchains::wait_and_free_old(Lock& lock) {
  services_.timelines.wait_before_freeing(lock, seam::graphics_queue, last_use_);
  free_finished(lock);
}

void Swapchains::close(Lock& lock) {
  (void)give_back_image(lock);
  retire_current();
  wait_and_free_old(lock);
  lock.free(std::move(window_));
}

}  // namespace fenceline::detail
