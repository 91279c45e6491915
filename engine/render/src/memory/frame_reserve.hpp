#pragma once

#include <cstdint>

namespace fenceline::detail {

// How much of the budget buffers and textures must leave to the frames' own data. Nothing that is dropped during a
// frame can be freed in it, so the room has to be there beforehand.
class FrameReserve {
 public:
  explicit FrameReserve(std::uint64_t budget) : budget_(budget) {}

  [[nodiscard]] std::uint64_t bytes() const;

  // What open recordings ask for, and what they held as they close.
  void ask(std::uint64_t bytes);
  void close(std::uint64_t bytes) { open_ -= bytes; }
  // Says that the last thing asked for could not be had.
  void note_refusal() { refused_ = true; }

  // Call between frames. Returns whether the reserve has grown.
  bool next_frame();

 private:
  const std::uint64_t budget_;
  std::uint64_t open_ = 0;
  std::uint64_t this_frame_ = 0;  // the peaks of open_
  std::uint64_t last_frame_ = 0;
  bool refused_ = false;
  std::uint64_t recent_need_ = 0;  // the greatest needs of this span of frames, and of the one before
  std::uint64_t earlier_need_ = 0;
  std::uint32_t frames_in_span_ = 0;
};

}  // namespace fenceline::detail
