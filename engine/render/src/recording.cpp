#include "recording.hpp"

#include <algorithm>

#include "memory.hpp"
#include "mips.hpp"
#include "queues.hpp"

namespace fenceline::detail {
namespace {

void publish_times(Core& core, Lock& lock, Recording& recording) {
  const auto passes = std::span(recording.timed_passes)
                          .first(std::min<std::size_t>(recording.timed_passes.size(), seam::max_timed_passes));
  for (std::size_t first = 0, end = 0; first < passes.size(); first = end) {
    const Unlocked unlocked(lock);
    while (end < passes.size() && passes[end].list == passes[first].list) ++end;
    std::array<std::chrono::nanoseconds, seam::max_timed_passes> durations{};
    passes[first].list->read_timers(std::span(durations).first(end - first));
    for (std::size_t pass = first; pass < end; ++pass) passes[pass].duration = durations[pass - first];
  }
  core.pass_times.resize(passes.size());
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    core.pass_times[pass].name = passes[pass].name;
    core.pass_times[pass].duration = passes[pass].duration;
  }
}

// A measure of what its vectors and native pools have had to hold.
std::size_t items_in(const Recording& recording) {
  constexpr std::size_t for_a_list = 256;
  const FrameReport& counts = recording.counts;
  return counts.passes + counts.draws + counts.dispatches + recording.copy_count + recording.lists_used * for_a_list +
         recording.transient_buffers.size() + recording.transient_groups.size();
}

}  // namespace

void Recording::fail(const Error& cause) {
  if (!error) error = cause;
  close_run();
}

Result<TextureSlot*> Recording::find_texture(TextureHandle handle, const Call& call) {
  auto slot = find(handle, call);
  if (!slot || !(*slot)->backbuffer) return slot;
  FENCELINE_TRY(note_backbuffer(handle, call));
  if ((*slot)->swapchain) {
    swapchain_used = (*slot)->swapchain->lock();
    if (!swapchain_used) return dead(handle, call);
  }
  return slot;
}

Result<> Recording::note_backbuffer(TextureHandle handle, const Call& call) {
  if (backbuffer_used && backbuffer_used != handle)
    return misuse(call, "a recording can use only one frame's backbuffer");
  backbuffer_used = handle;
  return {};
}

Result<> Recording::open_list(Lock& lock) {
  if (list != nullptr) return {};
  FENCELINE_TRY(with_relief(core, lock, {"recording", name}, [&]() -> Result<> {
    const Unlocked unlocked(lock);
    if (lists_used == lists.size()) {
      auto created = core.backend->create_command_list(seam::graphics_queue);
      FENCELINE_TRY(created);
      lists.push_back(std::move(*created));
    }
    return lists[lists_used]->begin(*this);
  }));
  list = sequence.emplace_back(lists[lists_used++].get());
  run.run = &list->run;
  timers_in_list = 0;
  return {};
}

void Recording::end_list() {
  if (list == nullptr) return;
  run.run = &no_run;
  if (const Result<> ended = std::exchange(list, nullptr)->end(); !ended) fail(from_backend(core, ended.error()));
}

void Recording::discard_lists() {
  end_list();
  for (const auto& used : std::span(lists).first(lists_used)) used->abandon();
  for (Recording* part : appended) part->discard_lists();
  swapchain_used.reset();
  publishes_times = false;
}

seam::PassLabel Recording::label_pass(std::string_view pass_name) {
  ++counts.passes;
  if (!core.desc.time_passes || timers_in_list == seam::max_timed_passes) return {pass_name};
  timed_passes.push_back({list, std::string(pass_name)});
  return {pass_name, timers_in_list++};
}

Result<Storage> Recording::allocate_scratch(Lock& lock, std::uint64_t size) {
  Storage storage;
  FENCELINE_TRY(take_memory(lock, size, [&] {
    return allocate_storage(core, lock, core.dynamic_pool, {"scratch", size, binding_alignment}, storage);
  }));
  return scratch.emplace_back(storage);
}

seam::Scratch Recording::next_block() {
  if (error) return {};
  last_block = std::exchange(unused_scratch, {});
  if (last_block.size >= block_bytes) return last_block;

  // A long recording gets longer blocks, and so takes the lock less often.
  const std::uint64_t longest = within_limit(core, 512 << 10, 128) / block_bytes * block_bytes;
  const std::uint64_t size = std::clamp(3 * block_bytes_taken, block_bytes, longest);
  Lock lock(core.mutex);
  const auto storage = allocate_scratch(lock, size);
  if (!storage) {
    fail(storage.error());
    return {};
  }
  block_bytes_taken += size;
  return last_block = {storage->at, size};
}

void Recording::give_back(std::uint64_t bytes) {
  bytes -= bytes % binding_alignment;
  unused_scratch = {{last_block.at.buffer, last_block.at.offset + last_block.size - bytes}, bytes};
}

Recording& open_recording(Core& core, Lock&, std::string_view name, Where where) {
  Recording& recording = core.spare_recordings.empty() ? *new Recording(core) : *core.spare_recordings.take().release();
  core.open_recordings.push_back(&recording);
  recording.id = core.deletions.open();
  recording.name = name;
  recording.where = where;
  recording.blocking_since.reset();
  return recording;
}

void close_recording(Core& core, Lock& lock, Recording& recording, std::uint64_t value) {
  for (const GroupHandle group : recording.transient_groups) destroy(core, lock, group, recording.where);
  for (const BufferHandle buffer : recording.transient_buffers) destroy(core, lock, buffer, recording.where);
  for (const BufferHandle buffer : recording.readbacks) core.buffers.at(buffer).arrival = value;
  for (const Storage& storage : recording.scratch) {
    count_as_retired(core, lock, storage);
    retire(core, lock, OldStorage{&storage, false});
  }
  return_mip_work(core, lock, std::exchange(recording.mip_work, {}));
  core.frame_reserve.close(std::exchange(recording.asked_bytes, 0));
  for (Recording* appended : recording.appended) close_recording(core, lock, *appended, value);
  if (!recording.is_appended) retire(core, lock, &recording);  // after the scratch and the groups that it holds

  std::erase(core.open_recordings, &recording);
  if (value == never_submitted) {
    core.deletions.abandon(recording.id);
  } else {
    core.deletions.submit(recording.id, value, seam::graphics_queue);
  }
}

void recycle_recording(Core& core, Lock& lock, Recording& recording) {
  std::unique_ptr<Recording> owned(&recording);
  if (recording.publishes_times) publish_times(core, lock, recording);
  for (Recording* appended : recording.appended) recycle_recording(core, lock, *appended);
  recording.high_water.note_use(items_in(recording));
  if (recording.high_water.is_oversized()) {
    const Unlocked unlocked(lock);
    return owned.reset();
  }
  recording.error.reset();
  recording.counts = {};
  recording.run.draws = 0;
  recording.backbuffer_used = {};
  recording.unused_scratch = {};
  recording.after_transfer = recording.lists_used = recording.blocked_bytes = 0;
  recording.block_bytes_taken = recording.copy_count = 0;
  recording.reported = recording.publishes_times = recording.is_appended = false;
  [](auto&... vectors) { (vectors.clear(), ...); }(
      recording.sequence, recording.appended, recording.scratch, recording.writes, recording.timed_passes,
      recording.transient_buffers, recording.transient_groups, recording.readbacks);
  core.spare_recordings.give(std::move(owned), recording.high_water.is_large());
}

Result<Ticket> submit_recording(Recording& recording, TextureHandle backbuffer, seam::Swapchain* swapchain,
                                const Call& call) {
  Core& core = recording.core;
  recording.end_list();
  if (!recording.error && recording.backbuffer_used && recording.backbuffer_used != backbuffer) {
    recording.fail(misuse(call, "the commands use a backbuffer, so they must be appended to its frame"));
  }
  if (recording.error) {
    const Error error = *recording.error;
    recording.discard_lists();
    Lock lock(core.mutex);
    close_recording(core, lock, recording, never_submitted);
    return error;
  }
  recording.swapchain_used.reset();  // its own frame keeps it
  const auto value = submit(core, seam::graphics_queue, &recording, swapchain);
  FENCELINE_TRY(value);
  return core.ticket(seam::graphics_queue, *value);
}

Result<> check_no_lost_writes(Core& core, Lock&, const Recording& recording) {
  for (const auto& [buffer, resize_count] : recording.writes) {
    if (core.buffers.at(buffer).last_resize <= resize_count) continue;
    return misuse({"submit", recording.where}, describe(core, buffer),
                  " was resized after these commands wrote to it, so the write would be lost; resize it first");
  }
  return {};
}

Recording* find_blocker(Core& core, Lock&) {
  const std::optional<RecordingId> id = core.deletions.blocker();
  if (!id) return nullptr;
  const auto found = std::ranges::find(core.open_recordings, *id, &Recording::id);
  return found == core.open_recordings.end() ? nullptr : *found;
}

std::string describe(const Recording& recording) {
  return text(named("recording", recording.name), " (", describe(recording.where), ")");
}

}  // namespace fenceline::detail
