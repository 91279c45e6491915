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
  ZoneClock(ZoneClock&& other) noexcept
      : durations_(other.durations_),
        current_(std::exchange(other.current_, std::nullopt)),
        since_(other.since_),
        tracy_zone_(other.tracy_zone_) {}
  ZoneClock& operator=(ZoneClock&& other) noexcept {
    std::swap(durations_, other.durations_);
    std::swap(current_, other.current_);
    std::swap(since_, other.since_);
    std::swap(tracy_zone_, other.tracy_zone_);
    return *this;
  }
  ~ZoneClock() { stop(); }

  Clock::time_point enter(Zone zone);
  void stop();
  [[nodiscard]] const decltype(FrameReport::zones)& durations() const { return durations_; }

  // Tells the profiler that a frame has ended, and how much memory it left.
  static void mark_frame(std::uint64_t used_bytes, std::uint64_t retired_bytes);

 private:
  decltype(FrameReport::zones) durations_{};
  std::optional<Zone> current_;
  Clock::time_point since_;
  std::uint64_t tracy_zone_ = 0;
};

}  // namespace fenceline::detail
