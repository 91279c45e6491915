#include "buffers.hpp"
#include "frames.hpp"
#include "groups.hpp"
#include "queues.hpp"
#include "reclaim.hpp"
#include "render_pass.hpp"
#include "visit.hpp"

namespace fenceline {

using detail::Call;
using detail::Core;
using detail::Lock;
using detail::PassKind;
using detail::Recording;
using detail::Unlocked;
using detail::Visit;

namespace {

Result<> check_open(const Recording* recording, const Call& call) {
  if (recording != nullptr) return {};
  return misuse(call, "the commands have already been submitted, or moved from");
}

Result<> check_between_passes(const Recording& recording, const Call& call) {
  if (recording.pass == PassKind::none) return {};
  return misuse(call, "it cannot be called inside a pass");
}

// Runs `steps(lock, recording)` unless the recording has failed, and fails it if they do.
template <class Steps>
void in_recording(Core& core, Recording* recording, const Call& call, Steps steps) {
  (void)serve(core, [&](Lock& lock) -> Result<> {
    FENCELINE_TRY(check_open(recording, call));
    if (recording->error) return {};
    Result<> result = steps(lock, *recording);
    if (!result) recording->fail(result.error());
    return result;
  });
}

// Calls `begin(recording)` without the lock. The pass then keeps the device from going until it ends.
template <class Begin>
bool begin_pass(Core& core, Recording* open, PassKind kind, const Call& call, Begin begin) {
  bool begun = false;
  in_recording(core, open, call, [&](Lock& lock, Recording& recording) -> Result<> {
    FENCELINE_TRY(check_between_passes(recording, call));
    FENCELINE_TRY(recording.open_list(lock));
    {
      const Unlocked unlocked(lock);
      FENCELINE_TRY(begin(recording));
    }
    recording.pass = kind;
    begun = core.gate.enter(lock, recording.pass_visitor);
    return {};
  });
  return begun;
}

// Runs without the lock.
Result<> append_part(Recording& recording, Recording& part, const Call& call) {
  part.is_appended = true;
  recording.appended.push_back(&part);
  part.end_list();
  if (part.error) recording.fail(*part.error);  // which the callback has heard of
  if (part.sequence.empty() || part.error) return {};

  recording.end_list();
  const auto extend = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  extend(recording.sequence, part.sequence);
  extend(recording.writes, part.writes);
  extend(recording.timed_passes, part.timed_passes);
  recording.note_transfer(part.after_transfer);
  recording.counts.passes += part.counts.passes;
  recording.counts.draws += part.counts.draws;
  recording.counts.dispatches += part.counts.dispatches;
  if (!part.backbuffer_used) return {};
  FENCELINE_TRY(recording.note_backbuffer(part.backbuffer_used, call));
  recording.swapchain_used = std::move(part.swapchain_used);
  return {};
}

// Runs without the lock.
Result<Ticket> submit_and_forget(Recording*& open, const Call& call) {
  FENCELINE_TRY(check_open(open, call));
  if (const Result<> allowed = check_between_passes(*open, call); !allowed) {
    open->fail(allowed.error());
    return *open->error;
  }
  Recording& recording = *std::exchange(open, nullptr);
  return recording.frame ? present_frame(recording, call.where) : submit_recording(recording, {}, nullptr, call);
}

}  // namespace

Commands::Commands(std::shared_ptr<Core> core, Recording* recording) : core_(std::move(core)), recording_(recording) {}

// The other keeps its device, so that a later use of it can be reported.
Commands::Commands(Commands&& other) noexcept  // NOLINTNEXTLINE(performance-move-constructor-init)
    : core_(other.core_), recording_(std::exchange(other.recording_, nullptr)) {}

Commands& Commands::operator=(Commands&& other) noexcept {
  Commands old(std::move(other));
  std::swap(core_, old.core_);
  std::swap(recording_, old.recording_);
  return *this;
}

Commands::~Commands() {
  if (recording_ == nullptr) return;
  const Visit visit(*core_, Visit::unlocked);
  if (!visit) return;  // the device closes it as it goes
  if (recording_->pass == PassKind::none) {
    abandon(*recording_);
  } else {
    recording_->fail({ErrorCode::misuse, "the commands were dropped"});
    recording_->dropped_in_pass = true;
  }
}

RenderPass* Commands::begin_render(const RenderPassDesc& desc, Where where) {
  const Call call{"render", where};
  const auto begin = [&](Recording& recording) { return begin_render_pass(recording, desc, call); };
  return begin_pass(*core_, recording_, PassKind::render, call, begin) ? &recording_->render_pass : nullptr;
}

ComputePass* Commands::begin_compute(std::string_view name, Where where) {
  const auto begin = [&](Recording& recording) {
    recording.list->begin_compute(recording.label_pass(name));
    return Result<>();
  };
  return begin_pass(*core_, recording_, PassKind::compute, {"compute", where}, begin) ? &recording_->compute_pass
                                                                                      : nullptr;
}

CopyPass* Commands::begin_copy(Where where) {
  const auto begin = [](Recording&) { return Result<>(); };
  return begin_pass(*core_, recording_, PassKind::copy, {"copy", where}, begin) ? &recording_->copy_pass : nullptr;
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
      recording.copy_count += recording.copies.size();
      recording.copies.clear();
      break;
    case PassKind::none: break;
  }
  if (!std::exchange(recording.dropped_in_pass, false)) {
    Lock lock(recording.core.mutex);
    return recording.core.gate.leave(lock, recording.pass_visitor);
  }
  Visit visit(recording.core);
  recording.core.gate.leave(visit.lock, recording.pass_visitor);
  visit.lock.unlock();
  abandon(recording);
}

BufferHandle Commands::transient_buffer(Usage usage, Bytes data, Where where) {
  const Call call{"transient_buffer", where};
  BufferHandle made;
  in_recording(*core_, recording_, call, [&](Lock& lock, Recording& recording) -> Result<> {
    FENCELINE_TRY(check_buffer_usage(call, "transient", usage));
    const auto handle = recording.take_memory(lock, data.size(), [&] {
      return add_buffer(*core_, lock, core_->dynamic_pool, {.name = "transient", .usage = usage, .data = data}, call);
    });
    FENCELINE_TRY(handle);
    made = recording.transient_buffers.emplace_back(*handle);
    write_directly(*core_, lock, core_->buffers.at(made).first_storage.mapped(), data);
    return {};
  });
  return made;
}

GroupHandle Commands::transient_group(const List<Binding>& bindings, Where where) {
  const Call call{"transient_group", where};
  GroupHandle made;
  in_recording(*core_, recording_, call, [&](Lock& lock, Recording& recording) -> Result<> {
    if (bindings.empty()) return {};  // which is what a set without bindings takes
    FENCELINE_TRY(recording.open_list(lock));
    const auto handle = add_group(*core_, lock, "transient", bindings, recording.list, call);
    FENCELINE_TRY(handle);
    made = recording.transient_groups.emplace_back(*handle);
    return {};
  });
  return made;
}

void Commands::append(Commands other, Where where) {
  const Call call{"append", where};
  in_recording(*core_, recording_, call, [&](Lock& lock, Recording& recording) -> Result<> {
    FENCELINE_TRY(check_between_passes(recording, call));
    FENCELINE_TRY(check_open(other.recording_, call));
    if (other.core_ != core_ || other.recording_->frame)
      return misuse(call, "only commands from this device's begin_commands can be appended");
    FENCELINE_TRY(check_between_passes(*other.recording_, call));
    lock.unlock();
    return append_part(recording, *std::exchange(other.recording_, nullptr), call);
  });
}

Result<Ticket> Commands::submit(Where where) {
  const Visit visit(*core_, Visit::unlocked);
  if (!visit) return detail::device_is_dropped();
  const bool announced = recording_ != nullptr && recording_->error;
  auto ticket = submit_and_forget(recording_, {"submit", where});
  if (!ticket && !announced) announce(*core_, ticket.error());
  return ticket;
}

Result<Commands> Device::begin_commands(std::string_view name, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<Commands> {
    {
      const Unlocked unlocked(lock);
      limit_submissions_in_flight(*core_);
      poll_queues(*core_);
    }
    FENCELINE_TRY(check_device(*core_));
    reclaim_if_overdue(*core_, lock);
    if (core_->spare_recordings.empty()) reclaim_a_little(*core_, lock);
    return Commands(core_, &open_recording(*core_, lock, name, where));
  });
}

Result<seam::CommandList*> seam::Access::native(Commands& commands, Where where) {
  const Call call{"native", where};
  const Visit visit(*commands.core_, Visit::unlocked);
  if (!visit) return detail::device_is_dropped();
  in_recording(*commands.core_, commands.recording_, call, [&](Lock& lock, Recording& recording) -> Result<> {
    FENCELINE_TRY(check_between_passes(recording, call));
    return recording.open_list(lock);
  });
  FENCELINE_TRY(check_open(commands.recording_, call));
  if (commands.recording_->error) return *commands.recording_->error;
  return commands.recording_->list;
}

}  // namespace fenceline
