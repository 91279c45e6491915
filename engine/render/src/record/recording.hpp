#pragma once

#include "record/copy_encoder.hpp"
#include "record/render_encoder.hpp"
#include "transfer/submitter.hpp"

namespace fenceline::detail {

enum class PassKind : std::uint8_t { none, render, compute, copy };

// The state behind Commands, from when it is opened until the GPU has finished with it. One thread uses it at a time.
// It is aligned so that threads which record side by side share no cache line.
class alignas(64) Recording {
 public:
  // What it is given as it opens. Any thread may read this under the lock.
  struct Label {
    RecordingId id{};
    Queue queue{};
    std::string name;
    Where where;
  };

  // `device` is stored only so that api/ can find the Core from a pass.
  Recording(Core& device, const RecordingServices& services) : stream_(services), device_(device) {}

  void open(const Held& held, RecordingId id, Queue queue, std::string_view name, Where where);
  [[nodiscard]] const Label& label() const { return opening_.label; }
  [[nodiscard]] Core& device() const { return device_; }

  [[nodiscard]] const std::optional<Error>& failure() const { return stream_.failure; }
  [[gnu::cold]] void fail(const Error& cause);

  // Begins a list if none is open.
  Result<seam::CommandList*> open_list(Lock& lock);
  // The same, for the user's own commands.
  Result<seam::CommandList*> lend_list(Lock& lock, const Call& call);
  Result<GroupHandle> add_transient_group(Lock& lock, std::span<const Binding> bindings, const Call& call);

  // A pass keeps the device from going, from when it begins until `leave_pass`.
  Result<RenderPass*> begin_render(Lock& lock, const RenderPassDesc& desc, const Call& call);
  Result<ComputePass*> begin_compute(Lock& lock, std::string_view name, const Call& call);
  Result<CopyPass*> begin_copy(Lock& lock, const Call& call);
  // Call it with the lock let go.
  void end_pass();
  void leave_pass(const Held& held) { context().gate().leave(held, pass_visitor_); }
  // Makes `place` point to this until the pass ends. Only then may its Commands come here without the lock.
  void open_shortcut(Recording*& place) {
    place = this;
    shortcut_ = &place;
  }
  void close_shortcut() {
    if (shortcut_ != nullptr) *std::exchange(shortcut_, nullptr) = nullptr;
  }
  [[nodiscard]] PassKind pass() const { return pass_; }
  [[nodiscard]] Result<> check_between_passes(const Call& call) const;
  // Its Commands has gone during a pass, so the end of that must close it.
  void orphan();
  [[nodiscard]] bool is_orphan() const { return opening_.orphan; }

  // Runs the steps of a call on a pass, without the lock, unless the recording has failed; and fails it if they do.
  template <class Steps>
  [[gnu::always_inline]] void in_pass(PassKind kind, const Call& call, Steps steps) {
    if (pass_ != kind) [[unlikely]]
      return context().announce(
          misuse(call, "its pass has ended; use a pass only in the function that it is handed to"));
    if (stream_.failure) return;
    if (const Result<> result = steps(); !result) [[unlikely]] {
      fail(result.error());
      context().announce(result.error());
    }
  }
  [[nodiscard]] Stream& stream() { return stream_; }
  [[nodiscard]] RenderEncoder& render() { return render_; }
  [[nodiscard]] CopyEncoder& copies() { return copies_; }

  // Takes over `part`, which is submitted, closed and recycled with this recording.
  Result<> append(Lock& lock, Recording& part, const Call& call);
  [[nodiscard]] std::span<Recording* const> parts() const { return opening_.parts; }
  [[nodiscard]] bool is_part() const { return opening_.is_part; }

  // Ends its list, and returns what to submit. It may have used no backbuffer but this one.
  Result<Work> finish(Lock& lock, TextureHandle backbuffer, const Call& call);
  // Readies it, and its parts, to be closed without a submission.
  void discard(Lock& lock);
  // With the ticket of its submission, or with none.
  void close(const Held& held, std::optional<Ticket> ticket) { stream_.close(held, ticket, opening_.label.where); }

  // Whether the times of its passes are those for Device::pass_times.
  void publish_times() { opening_.publishes_times = true; }
  // These two are for when the GPU has finished with it.
  void report_times(Lock& lock, std::vector<PassTime>& times);
  void reset(Lock& lock);
  [[nodiscard]] const HighWater& high_water() const { return high_water_; }

 private:
  // What lasts from one `open` to the next `reset`.
  struct Opening {
    Label label;
    std::vector<Recording*> parts;
    bool is_part = false;
    bool orphan = false;
    bool publishes_times = false;
  };

  [[nodiscard]] Context& context() const { return stream_.services.context; }
  Result<> prepare_pass(Lock& lock, const Call& call);
  Result<> follow_swapchain();
  void enter_pass(const Held& held, PassKind kind);
  void end_list(Lock& lock);

  Stream stream_;
  PassKind pass_ = PassKind::none;
  RenderEncoder render_{stream_};
  CopyEncoder copies_{stream_};
  Gate::Visitor pass_visitor_;
  Recording** shortcut_ = nullptr;
  RenderPass render_pass_{*this};
  ComputePass compute_pass_{*this};
  CopyPass copy_pass_{*this};
  Core& device_;
  Opening opening_;
  HighWater high_water_;
};

// `recording "shadows" (world.cpp:88)`
std::string describe(const Recording::Label& label);

}  // namespace fenceline::detail
