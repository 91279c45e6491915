// The state behind Commands. A recording is itself retired when it closes, so its command lists, their descriptor
// pools and its scratch memory are reused under the same rule as any resource.
#pragma once

#include <optional>

#include "deferred_draws.hpp"
#include "registry.hpp"
#include "zones.hpp"

namespace fenceline::detail {

enum class PassKind : std::uint8_t { none, render, compute, copy };

// What a Frame has beyond Commands.
struct FrameState {
  std::shared_ptr<SurfaceState> surface;
  TextureHandle backbuffer;
  std::uint64_t number = 0;
  ZoneClock clock;
};

// A buffer that the GPU will write, and Core::resize_count from before its storage was looked up.
struct BufferWrite {
  BufferHandle buffer;
  std::uint64_t resize_count;
};

// The checked draw that the list's run was last joined by. What the next draw shares with it need only be alive.
struct RunState {
  struct Set {
    GroupHandle handle;
    const std::atomic<seam::Group*>* current;  // GroupSlot::native; null if the pipeline does not declare the set
    const seam::Group* native;
    std::uint64_t table_bits;
  };

  seam::Run* run = nullptr;  // the open list's, or else one without room
  PipelineHandle pipeline;
  const PipelineSlot* slot = nullptr;
  std::array<Set, max_groups> sets{};
  unsigned lock_uses = 0;  // these two as they stood at that draw
  std::uint32_t draws = 0;
};

struct TimedPass {
  seam::CommandList* list;
  std::string name;
  std::chrono::nanoseconds duration{};
};

// Aligned, so that threads that record side by side share no cache line.
struct alignas(64) Recording final : seam::ScratchSource {
  explicit Recording(Core& device) : core(device) { run.run = &no_run; }

  // The first failure sticks: later commands do nothing, and the submit returns it.
  [[gnu::cold]] void fail(const Error& cause);

  // Runs the steps of a call on a pass, unless the recording has failed, and fails it if they do.
  template <class Steps>
  [[gnu::always_inline]] void in_pass(PassKind kind, const Call& call, Steps steps) {
    if (pass != kind) [[unlikely]]
      return announce(core, misuse(call, "its pass has ended; use a pass only in the function that it is handed to"));
    if (error) return;
    if (const Result<> result = steps(); !result) [[unlikely]] {
      fail(result.error());
      announce(core, result.error());
    }
  }

  // The slot of a live handle, without the lock.
  template <class Kind>
  auto find(Handle<Kind> handle, const Call& call)
      -> Result<decltype(pool_of<Kind>(std::declval<Core&>()).find(handle))> {
    auto* slot = pool_of<Kind>(core).find(handle);
    if (slot == nullptr) [[unlikely]]
      return dead(handle, call);
    if constexpr (requires { slot->after_transfer; }) note_transfer(slot->after_transfer);
    return slot;
  }
  template <class Kind>
  [[gnu::cold, gnu::noinline]] Error dead(Handle<Kind> handle, const Call& call) {
    Lock lock(core.mutex);
    return misuse(call, explain_dead(core, lock, handle));
  }
  void note_transfer(std::uint64_t value) {
    if (value > after_transfer) [[unlikely]]
      after_transfer = value;
  }
  void note_write(BufferHandle buffer, std::uint64_t resize_count) {
    if (writes.empty() || writes.back().buffer != buffer) writes.push_back({buffer, resize_count});
  }
  // As find, and notes a backbuffer, which only its own frame may submit.
  Result<TextureSlot*> find_texture(TextureHandle handle, const Call& call);
  Result<> note_backbuffer(TextureHandle handle, const Call& call);

  // Begins a list if none is open. May let go of the lock.
  Result<> open_list(Lock& lock);
  // These two run without the lock. The second readies it to be closed without a submit.
  void end_list();
  void discard_lists();
  void issue_deferred_draws() {
    deferred_draws.issue(*list);
    close_run();
  }
  // Makes the next draw take every check.
  void close_run() const { run.run->room = 0; }
  seam::PassLabel label_pass(std::string_view pass_name);

  // Allocates something of its own, and tells the frame reserve.
  template <class Allocate>
  auto take_memory(Lock&, std::uint64_t size, Allocate allocate) {
    const std::uint64_t bytes = (size + 255) / 256 * 256;
    core.frame_reserve.ask(bytes);
    asked_bytes += bytes;
    auto result = allocate();
    if (!result) core.frame_reserve.note_refusal();
    return result;
  }
  // Mapped memory that lasts until this recording is reclaimed. May let go of the lock.
  Result<Storage> allocate_scratch(Lock& lock, std::uint64_t size);
  seam::Scratch next_block() override;
  void give_back(std::uint64_t bytes) override;

  Core& core;
  seam::CommandList* list = nullptr;
  std::optional<Error> error;
  std::uint64_t after_transfer = 0;
  FrameReport counts;

  // The open pass.
  PassKind pass = PassKind::none;
  Gate::Visitor pass_visitor;
  RenderPass render_pass{*this};
  ComputePass compute_pass{*this};
  CopyPass copy_pass{*this};
  bool dropped_in_pass = false;  // its Commands has gone, so that the end of the pass must close it
  const PipelineSlot* checked_pipeline = nullptr;
  RunState run;
  seam::Run no_run;
  seam::Draw resolved_draw;  // kept, since clearing a new one would cost as much as filling it
  bool scissor_is_empty = false;
  bool viewport_is_empty = false;
  Extent pass_size;
  TargetLayout target_layout;
  std::vector<seam::Subresource> targets;
  std::vector<seam::ColorTarget> color_targets;
  DeferredDraws deferred_draws;
  CopyQueue copies;

  std::vector<std::unique_ptr<seam::CommandList>> lists;  // more than one only around appended recordings
  std::size_t lists_used = 0;
  std::vector<seam::CommandList*> sequence;  // to submit, with those of appended recordings
  std::vector<Recording*> appended;          // which close and are recycled with this one
  bool is_appended = false;
  std::vector<Storage> scratch;
  seam::Scratch last_block;
  seam::Scratch unused_scratch;  // the end of that block, once its list has ended
  std::uint64_t block_bytes_taken = 0;
  std::uint64_t asked_bytes = 0;
  MipWork mip_work;
  std::size_t copy_count = 0;
  HighWater high_water;
  std::vector<BufferWrite> writes;
  std::vector<TimedPass> timed_passes;
  std::uint32_t timers_in_list = 0;
  TextureHandle backbuffer_used;
  std::shared_ptr<seam::Swapchain> swapchain_used;  // its frame and its surface may be dropped under another recording
  std::vector<BufferHandle> transient_buffers;
  std::vector<GroupHandle> transient_groups;
  std::vector<BufferHandle> readbacks;
  std::optional<FrameState> frame;

  // Guarded by Core::mutex.
  RecordingId id{};
  std::string name;
  Where where;
  std::optional<std::chrono::steady_clock::time_point> blocking_since;
  std::uint64_t blocked_bytes = 0;
  bool reported = false;
  bool publishes_times = false;
};

Recording& open_recording(Core& core, Lock& lock, std::string_view name, Where where);
// Closes it, and those appended to it, with the graphics queue's value or never_submitted.
void close_recording(Core& core, Lock& lock, Recording& recording, std::uint64_t value);
// May let go of the lock.
void recycle_recording(Core& core, Lock& lock, Recording& recording);

// Ends, checks, submits and closes a recording that may use one backbuffer. Runs without the lock.
Result<Ticket> submit_recording(Recording& recording, TextureHandle backbuffer, seam::Swapchain* swapchain,
                                const Call& call);
// Fails if the recording writes to storage that a resize has since replaced.
Result<> check_no_lost_writes(Core& core, Lock& lock, const Recording& recording);

// The user's recording that holds retired resources back, if there is one.
Recording* find_blocker(Core& core, Lock& lock);
std::string describe(const Recording& recording);

}  // namespace fenceline::detail
