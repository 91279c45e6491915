#include "frames.hpp"

#include <thread>

#include "memory.hpp"
#include "queues.hpp"
#include "reclaim.hpp"
#include "surfaces.hpp"
#include "textures.hpp"
#include "visit.hpp"

namespace fenceline {
namespace detail {
namespace {

// Uploads that a whole frame has passed by are not going to be carried by a submit.
void flush_forgotten_uploads(Core& core, Lock& lock) {
  for (const seam::Queue index : {seam::transfer_queue, seam::graphics_queue}) {
    Queue& queue = core.queues[index];
    const bool passed_by = queue.pending && std::exchange(queue.pending_since_last_frame, true);
    if (!passed_by && !queue.has_unsent) continue;
    const Unlocked unlocked(lock);
    flush_uploads_unless_busy(core, index);
  }
}

// A loop that has nothing to show would spin a core. Another window's frames pace it, though, if there are any.
void rest_if_nothing_is_shown(Core& core, Lock& lock, SurfaceState& surface) {
  if (std::exchange(surface.frames_shown_at_last_skip, core.frames_shown) != core.frames_shown) return;
  const Unlocked unlocked(lock);
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

// Takes the state out first, since the recording may be reused as soon as it is closed.
FrameState end_frame(Recording& recording) {
  FrameState frame = std::move(*recording.frame);
  recording.frame.reset();
  if (frame.surface) frame.surface->frame_open = false;
  return frame;
}

}  // namespace

Result<> check_frames_in_flight(std::uint32_t count, const Call& call) {
  if (count >= 1 && count <= max_frames_in_flight) return {};
  return misuse(call, "frames in flight run from 1 to ", max_frames_in_flight, ", not ", count);
}

Result<Ticket> present_frame(Recording& recording, Where where) {
  Core& core = recording.core;
  FrameState frame = end_frame(recording);
  SurfaceState* surface = frame.surface.get();
  FrameReport report = recording.counts;
  recording.publishes_times = core.desc.time_passes;

  frame.clock.enter(Zone::submit);
  seam::Swapchain* swapchain = frame.backbuffer ? surface->swapchain.get() : nullptr;
  auto ticket = submit_recording(recording, frame.backbuffer, swapchain, {"present", where});
  if (surface != nullptr) frame.clock.enter(Zone::present);
  const Result<> presented = ticket && frame.backbuffer ? surface->present(ticket->value) : Result<>();
  frame.clock.stop();

  Lock lock(core.mutex);
  destroy(core, lock, frame.backbuffer, where);
  FENCELINE_TRY(ticket);
  (surface != nullptr ? surface->slots : core.frame_slots).push(ticket->value);
  if (frame.backbuffer) ++core.frames_shown;
  core.unpaced_bytes = 0;
  core.presented_since_overdue = true;
  report.number = frame.number;
  report.zones = frame.clock.durations();
  core.last_frame = report;
  ZoneClock::mark_frame(core.allocated_bytes, core.retired_bytes);
  FENCELINE_TRY(presented);
  return ticket;
}

void abandon(Recording& recording) {
  Core& core = recording.core;
  recording.discard_lists();
  const FrameState frame = recording.frame ? end_frame(recording) : FrameState();
  Lock lock(core.mutex);
  destroy(core, lock, frame.backbuffer, recording.where);
  close_recording(core, lock, recording, never_submitted);
}

}  // namespace detail

Result<Frame> Device::begin_frame(Surface& surface, Where where) {
  return serve(core(), [&](detail::Lock& lock) -> Result<Frame> {
    const detail::Call call{"begin_frame", where};
    if (!surface.state_ || surface.state_->core != core_)
      return misuse(call, "the surface belongs to another device, or has been moved from");
    if (surface.state_->frame_open)
      return misuse(call, "the surface's last frame is still open; present it or drop it");
    lock.unlock();
    return begin_frame(surface.state_, where);
  });
}

Result<Frame> Device::begin_frame(Where where) {
  return serve(core(), [&](detail::Lock& lock) {
    lock.unlock();
    return begin_frame(nullptr, where);
  });
}

Result<Frame> Device::begin_frame(const std::shared_ptr<detail::SurfaceState>& surface, Where where) {
  detail::Core& core = *core_;
  detail::ZoneClock clock;
  clock.enter(Zone::wait_fence);
  detail::Lock lock(core.mutex);
  const std::uint64_t fence = (surface ? surface->slots : core.frame_slots).fence(core.frames_in_flight);
  const std::uint64_t number = core.frame_count++;
  lock.unlock();
  const bool waits = fence > core.queues[seam::graphics_queue].completed;
  FENCELINE_TRY(wait_for(core, seam::graphics_queue, fence));

  const auto start = clock.enter(Zone::flush_deletions);
  if (!waits) poll_queue(core, seam::graphics_queue);
  poll_queue(core, seam::transfer_queue);
  if (surface) surface->reclaim();
  lock.lock();
  detail::flush_forgotten_uploads(core, lock);
  reclaim_round(core, lock, start);
  keep_room_for_frames(core, lock);

  seam::Texture* image = nullptr;
  TextureHandle backbuffer;
  if (surface) {
    lock.unlock();
    clock.enter(Zone::acquire);
    const auto acquired = surface->acquire({"begin_frame", where});
    FENCELINE_TRY(acquired);
    image = *acquired;
    lock.lock();
    const auto handle =
        image != nullptr ? add_backbuffer(core, lock, *image, surface->swapchain, where) : TextureHandle();
    FENCELINE_TRY(handle);
    backbuffer = *handle;
    if (image == nullptr) detail::rest_if_nothing_is_shown(core, lock, *surface);
    surface->frame_open = true;
  }

  clock.enter(Zone::record);
  detail::Recording& recording = open_recording(core, lock, "frame", where);
  lock.unlock();
  recording.frame.emplace(detail::FrameState{surface, backbuffer, number, std::move(clock)});
  Frame frame(core_, &recording);
  frame.skipped_ = surface && image == nullptr;
  frame.backbuffer_ = backbuffer;
  frame.size_ = image != nullptr ? image->shape.size : Extent{};
  frame.number_ = number;
  return frame;
}

void Device::set_frames_in_flight(std::uint32_t count, Where where) {
  (void)serve(core(), [&](detail::Lock&) -> Result<> {
    FENCELINE_TRY(detail::check_frames_in_flight(count, {"set_frames_in_flight", where}));
    core_->frames_in_flight = count;
    return {};
  });
}

std::uint32_t Device::frames_in_flight() const {
  const detail::Lock lock(core().mutex);
  return core_->frames_in_flight;
}

}  // namespace fenceline
