#include "schedule/merge_trial.hpp"

#include <algorithm>

namespace fenceline::detail {

void MergeTrial::add(const Frame& frame) {
  window_[count_++] = frame;
  if (count_ < window_.size()) return;
  count_ = 0;
  const auto median = [&](auto field) {
    std::ranges::nth_element(window_, window_.begin() + window_.size() / 2, {}, field);
    return window_[window_.size() / 2].*field;
  };
  judge({median(&Frame::period), median(&Frame::wait), median(&Frame::merged_draws)});
}

void MergeTrial::judge(const Frame& usual) {
  constexpr Duration saving_of_a_draw(100);
  constexpr Duration least_wait = std::chrono::microseconds(50);  // below this, waking up is most of a wait
  constexpr std::uint32_t longest_rest = 256;
  if (rest_ > 0) --rest_;
  switch (state_) {
    case State::merging:
      if (rest_ > 0 || usual.merged_draws == 0 ||
          usual.wait < std::max(least_wait, usual.merged_draws * saving_of_a_draw))
        return;
      state_ = State::trying_as_written;
      period_ = usual.period;
      return;
    case State::trying_as_written:
      state_ = usual.period < period_ - period_ / 50 ? State::as_written : State::merging;
      period_ = usual.period;
      next_rest_ = std::min(4 * next_rest_, longest_rest);
      rest_ = next_rest_;
      return;
    case State::as_written:
      // The CPU holds the frame up again; or the scene is another, and has to be tried afresh.
      if (usual.wait < usual.period / 16 || (rest_ == 0 && abs(usual.period - period_) > period_ / 4)) {
        state_ = State::merging;
        if (rest_ == 0) next_rest_ = 1;  // the last choice held, so there is no fear of going back and forth
      }
      return;
  }
}

}  // namespace fenceline::detail
