#pragma once

#include <chrono>
#include <cstdint>
#include <fenceline/render/reports.hpp>
#include <optional>
#include <utility>

namespace fenceline::detail {

// Times the zones of one frame, each of which lasts until the next. It is all that the engine has to do with Tracy.
class ZoneClock {
 public:
  using Clock = std::chrono::steady_clock;

  ZoneClock() = default;
  ZoneClock(const ZoneClock&) = delete;
  ~ZoneClock() { stop(); }

  // Stops, and forgets the last frame.
  void reset() {
    stop();
    durations_ = {};
  }
  Clock::time_point enter(Zone zone);
  void stop();
  [[nodiscard]] const decltype(FrameReport::zones)& durations() const { return durations_; }

  // Tells the profiler that a frame has ended, and how much memory it left.
  static void mark_frame(std::uint64_t used_bytes, std::uint64_t retired_bytes);

 private:
  decltype(FrameReport::zones) durations_{};
  std::optional<Zone> current_;
  Clock::time_point since_;
  [[maybe_unused]] std::uint64_t tracy_zone_ = 0;
};

}  // namespace fenceline::detail
