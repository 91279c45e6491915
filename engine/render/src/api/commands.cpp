#include <variant>

#include "api/core.hpp"

namespace fenceline {

using detail::Call;
using detail::Core;
using detail::Lock;
using detail::Recording;
using detail::Visit;

namespace {

Result<> check_open(const Recording* recording, const Call& call) {
  if (recording != nullptr) return {};
  return misuse(call, "the commands have already been submitted, or moved from");
}

// Returns what `steps(lock, recording)` does. If they fail, or the recording has, that is an empty value.
template <class Value, class Steps>
Value in_recording(Core& core, Recording* recording, const Call& call, Steps steps) {
  const Result<Value> result = serve(core, [&](Lock& lock) -> Result<Value> {
    FENCELINE_TRY(check_open(recording, call));
    if (recording->failure()) return Value();
    Result<Value> value = steps(lock, *recording);
    if (!value) recording->fail(value.error());
    return value;
  });
  return result ? *result : Value();
}

// These two are kept out of line, so that the paths without the lock save no registers for them.
[[gnu::noinline]] BufferHandle add_transient_buffer(Core& core, Recording* open, Usage usage, const Bytes& data,
                                                    Where where) {
  const Call call{"transient_buffer", where};
  return in_recording<BufferHandle>(core, open, call, [&](Lock& lock, Recording& recording) {
    core.reclaimer.catch_up_if_behind(lock);
    return recording.stream().transient_buffers.add(lock, usage, data, call);
  });
}

[[gnu::noinline]] GroupHandle add_transient_group(Core& core, Recording* open, std::span<const Binding> bindings,
                                                  Where where) {
  const Call call{"transient_group", where};
  return in_recording<GroupHandle>(core, open, call, [&](Lock& lock, Recording& recording) -> Result<GroupHandle> {
    if (bindings.empty()) return GroupHandle();  // which is what a set without bindings takes
    core.reclaimer.catch_up_if_behind(lock);
    return recording.add_transient_group(lock, bindings, call);
  });
}

Result<Ticket> submit_and_forget(Core& core, Lock& lock, Recording*& open, const Call& call) {
  FENCELINE_TRY(check_open(open, call));
  if (const Result<> allowed = open->check_between_passes(call); !allowed) {
    open->fail(allowed.error());
    return *open->failure();
  }
  return core.frames.submit(lock, *std::exchange(open, nullptr), call);
}

}  // namespace

Result<Commands> Device::begin_commands(std::string_view name, Where where) {
  return serve(core(), [&](Lock& lock) -> Result<Commands> {
    core_->timelines.limit_submissions_in_flight(lock);
    core_->timelines.poll(lock);
    FENCELINE_TRY(core_->context.check_not_lost(lock));
    core_->reclaimer.catch_up_if_behind(lock);
    if (!core_->recordings.has_spare(lock)) core_->reclaimer.free_for_a_moment(lock);
    return Commands(core_, &core_->recordings.open(lock, seam::graphics_queue, name, where));
  });
}

Commands::Commands(std::shared_ptr<Core> core, Recording* recording) : core_(std::move(core)), recording_(recording) {}

// The other keeps its device, so that a later use of it can be reported.
Commands::Commands(Commands&& other) noexcept  // NOLINTNEXTLINE(performance-move-constructor-init)
    : core_(other.core_), recording_(std::exchange(other.recording_, nullptr)) {
  if (other.in_pass_ != nullptr) other.in_pass_->close_shortcut();
}

Commands& Commands::operator=(Commands&& other) noexcept {
  Commands old(std::move(other));
  if (in_pass_ != nullptr) in_pass_->close_shortcut();
  std::swap(core_, old.core_);
  std::swap(recording_, old.recording_);
  return *this;
}

Commands::~Commands() {
  if (in_pass_ != nullptr) in_pass_->close_shortcut();
  if (recording_ == nullptr) return;
  Visit visit(core_->context);
  if (!visit) return;  // the device closes it as it goes
  if (recording_->pass() == detail::PassKind::none) {
    core_->frames.abandon(visit.lock, *recording_);
  } else {
    recording_->orphan();
  }
}

RenderPass* Commands::begin_render(const RenderPassDesc& desc, Where where) {
  const Call call{"render", where};
  return in_recording<RenderPass*>(*core_, recording_, call, [&](Lock& lock, Recording& recording) {
    return recording.begin_render(lock, desc, call);
  });
}

ComputePass* Commands::begin_compute(std::string_view name, Where where) {
  const Call call{"compute", where};
  return in_recording<ComputePass*>(*core_, recording_, call, [&](Lock& lock, Recording& recording) {
    return recording.begin_compute(lock, name, call);
  });
}

CopyPass* Commands::begin_copy(Where where) {
  const Call call{"copy", where};
  return in_recording<CopyPass*>(*core_, recording_, call,
                                 [&](Lock& lock, Recording& recording) { return recording.begin_copy(lock, call); });
}

void Commands::enter_pass() { recording_->open_shortcut(in_pass_); }

void Commands::end_pass(Recording& recording) {
  Core& core = recording.device();
  recording.end_pass();
  if (!recording.is_orphan()) return recording.leave_pass(Lock(core.context.mutex()));
  Visit visit(core.context);  // so that the device stays once the pass has left
  recording.leave_pass(visit.lock);
  core.frames.abandon(visit.lock, recording);
}

BufferHandle Commands::transient_buffer(Usage usage, const Bytes& data, Where where) {
  if (in_pass_ != nullptr) {
    if (const BufferHandle buffer = in_pass_->stream().transient_buffers.try_add(usage, data)) return buffer;
  }
  return add_transient_buffer(*core_, recording_, usage, data, where);
}

GroupHandle Commands::transient_group(const List<Binding>& bindings, Where where) {
  if (in_pass_ != nullptr) {
    if (const GroupHandle group = in_pass_->stream().transient_groups.try_add(bindings)) return group;
  }
  return add_transient_group(*core_, recording_, bindings, where);
}

void Commands::append(Commands other, Where where) {
  const Call call{"append", where};
  in_recording<std::monostate>(
      *core_, recording_, call, [&](Lock& lock, Recording& recording) -> Result<std::monostate> {
        FENCELINE_TRY(recording.check_between_passes(call));
        FENCELINE_TRY(check_open(other.recording_, call));
        if (other.core_ != core_ || core_->frames.is_frame(lock, *other.recording_))
          return misuse(call, "only commands from this device's begin_commands can be appended");
        FENCELINE_TRY(other.recording_->check_between_passes(call));
        FENCELINE_TRY(recording.append(lock, *std::exchange(other.recording_, nullptr), call));
        return std::monostate();
      });
}

Result<Ticket> Commands::submit(Where where) {
  Visit visit(core_->context);
  if (!visit) return detail::device_is_dropped();
  const bool announced = recording_ != nullptr && recording_->failure();
  auto ticket = submit_and_forget(*core_, visit.lock, recording_, {"submit", where});
  if (!ticket && !announced) visit.lock.without([&] { core_->context.announce(ticket.error()); });
  return ticket;
}

Result<seam::CommandList*> seam::Access::native(Commands& commands, Where where) {
  const Call call{"native", where};
  Core& core = *commands.core_;
  Visit visit(core.context);
  if (!visit) return detail::device_is_dropped();
  auto* list = visit.lock.without([&] {
    return in_recording<CommandList*>(core, commands.recording_, call, [&](Lock& lock, Recording& recording) {
      return recording.lend_list(lock, call);
    });
  });
  FENCELINE_TRY(check_open(commands.recording_, call));
  if (const std::optional<Error>& failure = commands.recording_->failure()) return *failure;
  return list;
}

}  // namespace fenceline
