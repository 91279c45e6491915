#pragma once

#include "base/spares.hpp"
#include "timeline/timelines.hpp"

namespace fenceline::detail {

// A recording's command lists. It has more than one only around appended recordings, and around the first use of a
// window's backbuffer. `end`, `abandon` and
// `read_timers` call the backend, so let go of the lock first.
class Lists {
 public:
  // Null between `end` and the next `begin`.
  [[nodiscard]] seam::CommandList* open() const { return state_.open; }
  // To submit, with those of appended recordings.
  [[nodiscard]] std::span<seam::CommandList* const> sequence() const { return state_.sequence; }
  [[nodiscard]] std::size_t count_without_swapchain() const {
    return state_.first_with_swapchain.value_or(state_.sequence.size());
  }
  [[nodiscard]] std::size_t own_count() const { return state_.own_count; }

  Result<> begin(Lock& lock, seam::Backend& backend, Queue queue, seam::ScratchSource& scratch);
  Result<> end();
  // Tells the backend that they will never be submitted.
  void abandon();
  // Whether a pass that uses a window's backbuffer should go in a new list, so that those before it need not wait.
  [[nodiscard]] bool should_split_for_swapchain() const { return state_.has_passes && !state_.first_with_swapchain; }
  void note_pass() { state_.has_passes = true; }
  // Says that the open list may use that backbuffer.
  void note_swapchain() {
    if (!state_.first_with_swapchain) state_.first_with_swapchain = state_.sequence.size() - 1;
  }
  // Both have been ended.
  void append(const Lists& part);

  // Labels a pass of the open list, and gives it a timer if one is left.
  seam::PassLabel time_pass(std::string_view name);
  // For lists that have run.
  void read_timers();
  void report_times(std::vector<PassTime>& times) const;

  void reset() { reset_keeping_capacity(state_); }

 private:
  struct TimedPass {
    seam::CommandList* list;
    PassTime time;
  };
  // All that `reset` forgets.
  struct State {
    seam::CommandList* open = nullptr;
    Queue queue{};
    std::size_t own_count = 0;
    std::vector<seam::CommandList*> sequence;
    std::vector<TimedPass> timed_passes;
    std::uint32_t timers_in_open_list = 0;
    bool has_passes = false;                          // the open list
    std::optional<std::size_t> first_with_swapchain;  // in the sequence
  };

  ForEachQueue<std::vector<std::unique_ptr<seam::CommandList>>> own_;
  State state_;
};

}  // namespace fenceline::detail
