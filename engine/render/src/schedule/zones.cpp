#include "schedule/zones.hpp"

#ifdef FENCELINE_TRACY
#include <tracy/TracyC.h>

#include <bit>
#endif

namespace fenceline::detail {

#ifdef FENCELINE_TRACY
namespace {

constexpr auto tracy_locations = [] {
  std::array<___tracy_source_location_data, zone_names.size()> locations{};
  for (std::size_t zone = 0; zone < locations.size(); ++zone)
    locations[zone] = {zone_names[zone], "frame", "zones.cpp", 0, 0};
  return locations;
}();

}  // namespace
#endif

ZoneClock::Clock::time_point ZoneClock::enter(Zone zone) {
  if (current_) {
    stop();
  } else {
    since_ = Clock::now();
  }
  current_ = zone;
#ifdef FENCELINE_TRACY
  tracy_zone_ =
      std::bit_cast<std::uint64_t>(___tracy_emit_zone_begin(&tracy_locations[static_cast<std::size_t>(zone)], 1));
#endif
  return since_;
}

void ZoneClock::stop() {
  if (!current_) return;
#ifdef FENCELINE_TRACY
  ___tracy_emit_zone_end(std::bit_cast<TracyCZoneCtx>(tracy_zone_));
#endif
  const Clock::time_point now = Clock::now();
  durations_[static_cast<std::size_t>(*current_)] = now - std::exchange(since_, now);
  current_.reset();
}

void ZoneClock::mark_frame([[maybe_unused]] std::uint64_t used_bytes, [[maybe_unused]] std::uint64_t retired_bytes) {
#ifdef FENCELINE_TRACY
  TracyCPlotI("used bytes", static_cast<std::int64_t>(used_bytes));
  TracyCPlotI("retired bytes", static_cast<std::int64_t>(retired_bytes));
  TracyCFrameMark;
#endif
}

}  // namespace fenceline::detail
