#include "memory/frame_reserve.hpp"

#include <algorithm>

#include "base/sizes.hpp"

namespace fenceline::detail {

std::uint64_t FrameReserve::bytes() const {
  constexpr std::uint64_t most_unasked = 64 * mebibyte;
  const std::uint64_t eighth = budget_ / 8;
  const std::uint64_t need = std::max(recent_need_, earlier_need_);
  const std::uint64_t room_to_grow = std::min(need, eighth);
  return std::max(std::min(eighth, most_unasked), need + room_to_grow);
}

void FrameReserve::ask(std::uint64_t bytes) {
  open_ += bytes;
  this_frame_ = std::max(this_frame_, open_);
}

bool FrameReserve::next_frame() {
  constexpr std::uint32_t span = 120;
  const std::uint64_t before = bytes();
  // One heavy frame that was served, such as one that loads a level, says nothing of the next.
  const std::uint64_t need = refused_ ? this_frame_ : std::min(this_frame_, last_frame_);
  last_frame_ = this_frame_;
  this_frame_ = open_;
  refused_ = false;
  if (++frames_in_span_ == span) {
    earlier_need_ = recent_need_;
    recent_need_ = frames_in_span_ = 0;
  }
  // Emptying the user's caches would not help a frame that needs nearly everything.
  if (need <= budget_ / 4 * 3) recent_need_ = std::max(recent_need_, need);
  return bytes() > before;
}

}  // namespace fenceline::detail
