#include "record/recordings.hpp"

#include <algorithm>

namespace fenceline::detail {

Recording& Recordings::open(const Held& held, Queue queue, std::string_view name, Where where) {
  Recording& recording = *open_.emplace_back(spares_.take(held, device_, services_).release());
  recording.open(held, deletions_.open(held), queue, name, where);
  return recording;
}

Result<Ticket> Recordings::submit(Lock& lock, Recording& recording, TextureHandle backbuffer,
                                  seam::Swapchain* swapchain, const Call& call) {
  auto work = recording.finish(lock, backbuffer, call);
  if (work) work->swapchain = swapchain;
  auto ticket = work ? submitter_.submit(lock, *work) : work.error();
  if (ticket) {
    close(lock, recording, *ticket);
  } else {
    abandon(lock, recording);
  }
  return ticket;
}

void Recordings::abandon(Lock& lock, Recording& recording) {
  recording.discard(lock);
  close(lock, recording, std::nullopt);
}

void Recordings::close(const Held& held, Recording& recording, std::optional<Ticket> ticket) {
  recording.close(held, ticket);
  for (Recording* part : recording.parts()) close(held, *part, ticket);
  if (!recording.is_part()) deletions_.retire(held, *this, {.object = &recording});  // after the groups from its pools
  std::erase(open_, &recording);
  deletions_.close(held, recording.label().id, ticket);
}

std::vector<Recording*> Recordings::list_open(const Held&) const {
  std::vector<Recording*> whole;
  std::ranges::remove_copy_if(open_, std::back_inserter(whole), &Recording::is_part);
  return whole;
}

const Recording::Label* Recordings::blocker(const Held& held) const {
  const std::optional<RecordingId> id = deletions_.blocker(held);
  for (const Recording* recording : open_) {
    if (recording->label().id == id) return &recording->label();
  }
  return nullptr;
}

void Recordings::recycle_reclaimed(Lock& lock) {
  while (!reclaimed_.empty()) recycle(lock, std::unique_ptr<Recording>(reclaimed_.pop()));
}

void Recordings::recycle(Lock& lock, std::unique_ptr<Recording> recording) {
  recording->report_times(lock, pass_times_);
  for (Recording* part : recording->parts()) recycle(lock, std::unique_ptr<Recording>(part));
  recording->reset(lock);
  const HighWater high_water = recording->high_water();
  spares_.give_or_free(lock, std::move(recording), high_water);
}

}  // namespace fenceline::detail
