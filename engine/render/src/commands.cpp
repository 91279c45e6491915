#include "buffers.hpp"
#include "frames.hpp"
#include "groups.hpp"
#include "queues.hpp"
#include "reclaim.hpp"
#include "recording.hpp"

namespace fenceline {

using detail::Call;
using detail::Lock;
using detail::PassKind;
using detail::Recording;

namespace {

void abandon(Recording& recording) {
  recording.end_list();
  if (recording.frame) return abandon_frame(recording);
  Lock lock(recording.core.mutex);
  close_recording(recording.core, lock, recording, detail::never_submitted);
}

}  // namespace

Commands::Commands(std::shared_ptr<detail::Core> core, Recording* recording)
    : core_(std::move(core)), recording_(recording) {}

Commands::Commands(Commands&& other) noexcept
    : core_(std::move(other.core_)), recording_(std::exchange(other.recording_, nullptr)) {}

Commands& Commands::operator=(Commands&& other) noexcept {
  Commands old(std::move(other));
  std::swap(core_, old.core_);
  std::swap(recording_, old.recording_);
  return *this;
}

Commands::~Commands() {
  if (recording_ == nullptr) return;
  if (recording_->pass == PassKind::none) {
    abandon(*recording_);
  } else {
    recording_->fail({ErrorCode::misuse, "the commands were dropped"});
    recording_->dropped_in_pass = std::move(core_);
  }
}

Result<> Commands::check_open(std::string_view function, Where where) const {
  if (!core_) return Error{ErrorCode::misuse, "the commands have been moved from"};
  if (recording_ == nullptr) return misuse(*core_, {function, where}, "the commands have already been submitted");
  if (recording_->error) return *recording_->error;
  return {};
}

Result<> Commands::check_between_passes(std::string_view function, Where where) const {
  FENCELINE_TRY(check_open(function, where));
  if (recording_->pass == PassKind::none) return {};
  recording_->fail(misuse(*core_, {function, where}, "it cannot be called inside a pass"));
  return *recording_->error;
}

bool Commands::begin_compute(std::string_view name, Where where) {
  if (!check_between_passes("compute", where) || !recording_->open_list()) return false;
  recording_->pass = PassKind::compute;
  recording_->list->begin_compute(recording_->label_pass(name));
  return true;
}

bool Commands::begin_copy(Where where) {
  if (!check_between_passes("copy", where) || !recording_->open_list()) return false;
  recording_->pass = PassKind::copy;
  return true;
}

void Commands::end_pass(Recording& recording) {
  switch (std::exchange(recording.pass, PassKind::none)) {
    case PassKind::render:
      recording.issue_deferred_draws();
      recording.list->end_render();
      break;
    case PassKind::compute: recording.list->end_compute(); break;
    case PassKind::copy:
      if (!recording.error) recording.copies.record(*recording.list);
      recording.copies.clear();
      break;
    case PassKind::none: break;
  }
  if (const std::shared_ptr<detail::Core> core = std::move(recording.dropped_in_pass)) abandon(recording);
}

BufferHandle Commands::transient_buffer(Usage usage, Bytes data, Where where) {
  const Call call{"transient_buffer", where};
  if (!check_open(call.function, where)) return {};
  Lock lock(core_->mutex);
  const auto handle =
      add_buffer(*core_, lock, core_->dynamic_pool, {.name = "transient", .usage = usage, .data = data}, call);
  if (!recording_->accept(handle)) return {};
  detail::BufferSlot& slot = core_->buffers.at(*handle);
  slot.transient = true;
  write_directly(*core_, lock, slot.first_storage, data);
  return recording_->transient_buffers.emplace_back(*handle);
}

GroupHandle Commands::transient_group(const List<Binding>& bindings, Where where) {
  const Call call{"transient_group", where};
  if (!check_open(call.function, where) || !recording_->open_list()) return {};
  Lock lock(core_->mutex);
  const auto handle = add_group(*core_, lock, "transient", bindings, recording_->list, call);
  return recording_->accept(handle) ? recording_->transient_groups.emplace_back(*handle) : GroupHandle();
}

void Commands::append(Commands other, Where where) {
  const Call call{"append", where};
  if (!check_between_passes(call.function, where)) return;
  Recording& recording = *recording_;
  if (!recording.accept(other.check_between_passes(call.function, where))) return;
  if (other.core_ != core_ || other.recording_->frame) {
    return recording.fail(misuse(*core_, call, "only commands from this device's begin_commands can be appended"));
  }
  Recording& part = *recording.appended.emplace_back(std::exchange(other.recording_, nullptr));
  recording.end_list();
  part.end_list();
  if (part.error) return recording.fail(*part.error);

  const auto extend = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  extend(recording.sequence, part.sequence);
  extend(recording.writes, part.writes);
  extend(recording.timed_passes, part.timed_passes);
  recording.note_transfer(part.after_transfer);
  recording.counts.passes += part.counts.passes;
  recording.counts.draws += part.counts.draws;
  recording.counts.dispatches += part.counts.dispatches;
  if (part.backbuffer_used) recording.note_backbuffer(part.backbuffer_used, call);
}

Result<Ticket> Commands::submit(Where where) {
  const Call call{"submit", where};
  if (recording_ == nullptr || recording_->pass != PassKind::none)
    return check_between_passes(call.function, where).error();
  Recording& recording = *std::exchange(recording_, nullptr);
  return recording.frame ? present_frame(recording, where) : submit_recording(recording, {}, nullptr, call);
}

Result<Commands> Device::begin_commands(std::string_view name, Where where) {
  detail::limit_submissions_in_flight(*core_);
  detail::poll_queues(*core_);
  FENCELINE_TRY(check_device(*core_));
  Lock lock(core_->mutex);
  reclaim_if_overdue(*core_, lock);
  if (core_->spare_recordings.empty()) reclaim_a_little(*core_, lock);
  return Commands(core_, &open_recording(*core_, lock, name, where));
}

Result<seam::CommandList*> seam::Access::native(Commands& commands, Where where) {
  FENCELINE_TRY(commands.check_between_passes("native", where));
  if (!commands.recording_->open_list()) return *commands.recording_->error;
  return commands.recording_->list;
}

}  // namespace fenceline
