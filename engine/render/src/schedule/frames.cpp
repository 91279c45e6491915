#include "schedule/frames.hpp"

#include <algorithm>
#include <thread>

namespace fenceline::detail {

Result<> Frames::set_in_flight(const Held&, std::uint32_t count, const Call& call) {
  if (count < 1 || count > max_frames_in_flight)
    return misuse(call, "frames in flight run from 1 to ", max_frames_in_flight, ", not ", count);
  in_flight_ = count;
  return {};
}

Result<BegunFrame> Frames::begin(Lock& lock, const std::shared_ptr<SurfaceState>& surface, const Call& call) {
  if (surface && surface->pacing().frame_open)
    return misuse(call, "the surface's last frame is still open; present it or drop it");
  const std::uint64_t number = begun_++;
  resources_.set_frame(lock, number);

  std::unique_ptr<OpenFrame> frame = spares_.take(lock);
  ZoneClock& clock = frame->clock;
  clock.enter(Zone::wait_fence);
  const std::uint64_t fence = slots_of(surface.get()).fence(in_flight_);
  const bool waits = fence > timelines_.completed(lock)[seam::graphics_queue];
  FENCELINE_TRY(timelines_.wait(lock, seam::graphics_queue, fence));

  const auto start = clock.enter(Zone::flush_deletions);
  for (const Queue queue : all_queues) {
    if (queue != seam::graphics_queue || !waits) timelines_.poll(lock, queue);
  }
  if (surface) surface->free_old_swapchains(lock);
  submitter_.flush_forgotten(lock);
  reclaimer_.do_round(lock, start);
  pressure_.keep_room_for_frames(lock);

  if (surface) clock.enter(Zone::acquire);
  const auto backbuffer = surface ? acquire(lock, *surface, call) : TextureHandle();
  FENCELINE_TRY(backbuffer);

  clock.enter(Zone::record);
  Recording& recording = recordings_.open(lock, seam::graphics_queue, "frame", call.where);
  frame->recording = &recording;
  frame->surface = surface;
  frame->backbuffer = *backbuffer;
  frame->number = number;
  open_.push_back(std::move(frame));
  return BegunFrame{&recording, *backbuffer, number};
}

Result<TextureHandle> Frames::acquire(Lock& lock, SurfaceState& surface, const Call& call) {
  auto backbuffer = surface.acquire(lock, call);
  FENCELINE_TRY(backbuffer);
  SurfaceState::Pacing& pacing = surface.pacing();
  pacing.frame_open = true;
  if (*backbuffer) return backbuffer;

  // A loop that has nothing to show would spin a core. Another window's frames pace it, though, if there are any.
  const bool nothing_shown = pacing.frames_shown_at_last_skip == shown_;
  pacing.frames_shown_at_last_skip = shown_;
  if (nothing_shown) lock.without([] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); });
  return backbuffer;
}

bool Frames::is_frame(const Held&, const Recording& recording) const {
  return std::ranges::count(open_, &recording, &OpenFrame::recording) > 0;
}

std::unique_ptr<Frames::OpenFrame> Frames::take_open(const Recording& recording) {
  const auto found = std::ranges::find(open_, &recording, &OpenFrame::recording);
  if (found == open_.end()) return nullptr;
  std::unique_ptr<OpenFrame> frame = std::move(*found);
  open_.erase(found);
  return frame;
}

[[gnu::flatten]] Result<Ticket> Frames::submit(Lock& lock, Recording& recording, const Call& call) {
  std::unique_ptr<OpenFrame> frame = take_open(recording);
  if (!frame) return recordings_.submit(lock, recording, {}, nullptr, call);
  auto ticket = present(lock, recording, *frame, call.where);
  end(lock, std::move(frame), call.where);
  return ticket;
}

Result<Ticket> Frames::present(Lock& lock, Recording& recording, OpenFrame& frame, Where where) {
  SurfaceState* surface = frame.surface.get();
  const Counts counts = recording.stream().counts;  // it may be used again as soon as it is closed
  if (context_.desc().time_passes) recording.publish_times();

  frame.clock.enter(Zone::submit);
  auto ticket = recordings_.submit(lock, recording, frame.backbuffer, frame.backbuffer ? surface->swapchain() : nullptr,
                                   {"present", where});
  FENCELINE_TRY(ticket);
  if (surface != nullptr) frame.clock.enter(Zone::present);
  const Result<> presented = frame.backbuffer ? surface->present(lock, *ticket) : Result<>();
  frame.clock.stop();

  slots_of(surface).push(ticket->value);
  if (frame.backbuffer) ++shown_;
  reclaimer_.note_present(lock);
  last_report_ = {.number = frame.number,
                  .zones = frame.clock.durations(),
                  .passes = counts.passes,
                  .draws = counts.draws,
                  .merged_draws = counts.draws - counts.unmerged_draws,
                  .dispatches = counts.dispatches};
  weigh_merging(lock);
  ZoneClock::mark_frame(ledger_.allocated(lock), ledger_.retired(lock));
  FENCELINE_TRY(presented);
  return ticket;
}

// A software GPU runs on the CPU's own cores, so its waits say nothing.
void Frames::weigh_merging(const Held& held) {
  if (!context_.merges_draws() || context_.info().adapter.software) return;
  const auto now = ZoneClock::Clock::now();
  const FrameReport& frame = last_report_;
  trial_.add({now - std::exchange(last_present_, now),
              frame[Zone::wait_fence] + frame[Zone::acquire] + frame[Zone::present], frame.merged_draws});
  context_.set_merging_pays(held, trial_.merges());
}

void Frames::abandon(Lock& lock, Recording& recording) {
  const Where where = recording.label().where;
  std::unique_ptr<OpenFrame> frame = take_open(recording);
  recordings_.abandon(lock, recording);
  if (frame) end(lock, std::move(frame), where);
}

void Frames::end(Lock& lock, std::unique_ptr<OpenFrame> frame, Where where) {
  if (frame->surface) {
    resources_.destroy(lock, frame->backbuffer, where);
    frame->surface->pacing().frame_open = false;
    lock.free(std::move(frame->surface));  // its Surface may have gone already
  }
  frame->clock.reset();
  spares_.give(lock, std::move(frame));
}

}  // namespace fenceline::detail
