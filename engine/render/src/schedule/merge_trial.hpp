#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace fenceline::detail {

// Finds out whether merging draws makes frames shorter. It spares the CPU, but a merged shader reads its inputs from
// memory, which can cost a GPU that is bound by pixels. So when frames wait for longer than merging saves, a few are
// drawn as written, and that is kept only if they come sooner. Frames that the display paces do not, and go on merging.
class MergeTrial {
 public:
  using Duration = std::chrono::nanoseconds;

  struct Frame {
    Duration period{};  // since the frame before it
    Duration wait{};    // for the GPU or the display
    std::uint32_t merged_draws = 0;
  };

  void add(const Frame& frame);
  [[nodiscard]] bool merges() const { return state_ == State::merging; }

 private:
  enum class State : std::uint8_t { merging, trying_as_written, as_written };

  void judge(const Frame& usual);

  State state_ = State::merging;
  std::array<Frame, 9> window_{};  // more than twice the frames that can be in flight at a change
  std::uint32_t count_ = 0;
  Duration period_{};  // with merging, during a trial; and without, after one

  // In windows.
  std::uint32_t rest_ = 0;
  std::uint32_t next_rest_ = 1;
};

}  // namespace fenceline::detail
