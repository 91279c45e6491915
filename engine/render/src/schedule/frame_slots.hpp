#pragma once

#include <array>
#include <cstdint>
#include <fenceline/render/device.hpp>

namespace fenceline::detail {

// The graphics values of the last frames of one surface: frame N waits for that of frame N - F.
class FrameSlots {
 public:
  [[nodiscard]] std::uint64_t fence(std::uint32_t frames_in_flight) const {
    return count_ < frames_in_flight ? 0 : values_[(count_ - frames_in_flight) % values_.size()];
  }
  void push(std::uint64_t value) { values_[count_++ % values_.size()] = value; }

 private:
  std::array<std::uint64_t, max_frames_in_flight> values_{};
  std::uint64_t count_ = 0;
};

}  // namespace fenceline::detail
