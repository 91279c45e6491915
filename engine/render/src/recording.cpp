#include "recording.hpp"

#include <algorithm>

#include "memory.hpp"
#include "queues.hpp"

namespace fenceline::detail {
namespace {

void publish_times(Core& core, Recording& recording) {
  core.pass_times.resize(std::min<std::size_t>(recording.timed_passes.size(), seam::max_timed_passes));
  const std::span passes(recording.timed_passes.data(), core.pass_times.size());
  for (std::size_t first = 0, end = 0; first < passes.size(); first = end) {
    while (end < passes.size() && passes[end].list == passes[first].list) ++end;
    std::array<std::chrono::nanoseconds, seam::max_timed_passes> durations{};
    passes[first].list->read_timers(std::span(durations).first(end - first));
    for (std::size_t pass = first; pass < end; ++pass) {
      core.pass_times[pass].name = passes[pass].name;
      core.pass_times[pass].duration = durations[pass - first];
    }
  }
}

}  // namespace

void Recording::fail(const Error& cause) {
  if (!error) error = from_backend(core, cause);
  close_run();
}

TextureSlot* Recording::find_texture(TextureHandle handle, const Call& call) {
  TextureSlot* slot = find(handle, call);
  if (slot == nullptr || !slot->backbuffer) return slot;
  note_backbuffer(handle, call);
  if (slot->swapchain && !error) {
    swapchain_used = slot->swapchain->lock();
    if (!swapchain_used) fail_dead(handle, call);
  }
  return slot;
}

void Recording::note_backbuffer(TextureHandle handle, const Call& call) {
  if (backbuffer_used && backbuffer_used != handle)
    fail(misuse(core, call, "a recording can use only one frame's backbuffer"));
  backbuffer_used = handle;
}

bool Recording::open_list() {
  if (error || list != nullptr) return !error;
  if (lists_used == lists.size()) {
    auto created = core.backend->create_command_list(seam::graphics_queue);
    if (!accept(created)) return false;
    lists.push_back(std::move(*created));
  }
  if (!accept(lists[lists_used]->begin(*this))) return false;
  list = sequence.emplace_back(lists[lists_used++].get());
  timers_in_list = 0;
  return true;
}

void Recording::end_list() {
  if (list != nullptr) accept(std::exchange(list, nullptr)->end());
}

seam::PassLabel Recording::label_pass(std::string_view pass_name) {
  ++counts.passes;
  if (!core.desc.time_passes || timers_in_list == seam::max_timed_passes) return {pass_name};
  timed_passes.push_back({list, std::string(pass_name)});
  return {pass_name, timers_in_list++};
}

std::optional<Storage> Recording::allocate_scratch(Lock& lock, std::uint64_t size) {
  Storage storage;
  if (!accept(allocate_storage(core, lock, core.dynamic_pool, {"scratch", size, binding_alignment}, storage)))
    return std::nullopt;
  return scratch.emplace_back(storage);
}

seam::Scratch Recording::next_block() {
  Lock lock(core.mutex);
  // A long recording gets longer blocks, and so takes the lock less often.
  const auto storage =
      error ? std::nullopt : allocate_scratch(lock, block_bytes << std::min<std::size_t>(scratch.size(), 3));
  return storage ? seam::Scratch{storage->at, storage->size} : seam::Scratch{};
}

Recording& open_recording(Core& core, Lock&, std::string_view name, Where where) {
  if (core.spare_recordings.empty()) {
    core.spare_recordings.push_back(core.recordings.emplace_back(std::make_unique<Recording>(core)).get());
  }
  Recording& recording = *core.spare_recordings.back();
  core.spare_recordings.pop_back();
  recording.id = core.deletions.open();
  recording.name = name;
  recording.where = where;
  recording.blocking_since.reset();
  return recording;
}

void close_recording(Core& core, Lock& lock, Recording& recording, std::uint64_t value) {
  if (!recording.id) return;  // the device has shut down
  for (const GroupHandle group : recording.transient_groups) destroy(core, lock, group, recording.where);
  for (const BufferHandle buffer : recording.transient_buffers) destroy(core, lock, buffer, recording.where);
  for (const BufferHandle buffer : recording.readbacks) core.buffers.at(buffer).arrival = value;
  for (const Storage& storage : recording.scratch) {
    count_as_retired(core, lock, storage);
    retire(core, lock, OldStorage{&storage, false});
  }
  if (value == never_submitted) {
    recording.publishes_times = false;
    for (const auto& list : std::span(recording.lists).first(recording.lists_used)) list->abandon();
  }
  recording.swapchain_used.reset();
  // After its scratch and its groups, which it holds; before the appended ones, whose timers it reads.
  retire(core, lock, &recording);
  for (Recording* appended : recording.appended) close_recording(core, lock, *appended, value);

  const RecordingId id = *std::exchange(recording.id, std::nullopt);
  if (value == never_submitted) {
    core.deletions.abandon(id);
  } else {
    core.deletions.submit(id, value, seam::graphics_queue);
  }
}

void recycle_recording(Core& core, Lock&, Recording& recording) {
  if (core.closing) return;  // its Commands may be alive, and the rest goes with the device
  if (recording.publishes_times) publish_times(core, recording);
  recording.error.reset();
  recording.counts = {};
  recording.run.draws = 0;
  recording.backbuffer_used = {};
  recording.after_transfer = recording.lists_used = recording.blocked_bytes = 0;
  recording.reported = recording.publishes_times = false;
  [](auto&... vectors) { (vectors.clear(), ...); }(
      recording.sequence, recording.appended, recording.scratch, recording.writes, recording.timed_passes,
      recording.transient_buffers, recording.transient_groups, recording.readbacks);
  core.spare_recordings.push_back(&recording);
}

Result<Ticket> submit_recording(Recording& recording, TextureHandle backbuffer, seam::Swapchain* swapchain,
                                const Call& call) {
  Core& core = recording.core;
  recording.end_list();
  if (!recording.error && recording.backbuffer_used && recording.backbuffer_used != backbuffer) {
    recording.fail(misuse(core, call, "the commands use a backbuffer, so they must be appended to its frame"));
  }
  if (recording.error) {
    const Error error = *recording.error;
    Lock lock(core.mutex);
    close_recording(core, lock, recording, never_submitted);
    return error;
  }
  const auto value = submit(core, seam::graphics_queue, &recording, swapchain);
  FENCELINE_TRY(value);
  return Ticket{seam::graphics_queue, *value};
}

Result<> check_no_lost_writes(Core& core, Lock&, const Recording& recording) {
  for (const auto& [buffer, resize_count] : recording.writes) {
    if (core.buffers.at(buffer).last_resize <= resize_count) continue;
    return misuse(core, {"submit", recording.where}, describe(core, buffer),
                  " was resized after these commands wrote to it, so the write would be lost; resize it first");
  }
  return {};
}

Recording* find_blocker(Core& core, Lock&) {
  const std::optional<RecordingId> id = core.deletions.blocker();
  if (!id) return nullptr;
  const auto found = std::ranges::find_if(core.recordings, [&](const auto& recording) { return recording->id == id; });
  return found == core.recordings.end() ? nullptr : found->get();
}

std::string describe(const Recording& recording) {
  return text(named("recording", recording.name), " (", describe(recording.where), ")");
}

}  // namespace fenceline::detail
