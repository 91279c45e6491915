#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "support/failure.hpp"
#include "support/files.hpp"

namespace viewer {

/// What a load and the thread that waits for it tell each other.
class Progress {
 public:
  /// Starts a stage of so many steps.
  void begin(const char* stage, std::uint64_t steps) {
    done_ = 0;
    steps_ = steps;
    stage_ = stage;
  }
  /// Counts steps, and throws if the load has been cancelled.
  void advance(std::uint64_t steps = 1) {
    if (cancelled_) fail("the load was cancelled");
    done_ += steps;
  }
  void cancel() { cancelled_ = true; }

  [[nodiscard]] const char* stage() const { return stage_; }
  [[nodiscard]] float fraction() const {
    const std::uint64_t steps = steps_;
    return steps == 0 ? 0 : static_cast<float>(done_) / static_cast<float>(steps);
  }

  /// Every file that the load tried to read, as it was just before. Look only after the load has ended.
  std::vector<FileStamp> sources;

 private:
  std::atomic<const char*> stage_ = "reading";
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> steps_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace viewer
