// The JSON of --stats and --memory-dump.
#pragma once

#include "app/options.hpp"
#include "app/scene_loader.hpp"

namespace viewer {

/// Sums over the frames that have shown a scene.
struct FrameTotals {
  void add(const fenceline::FrameReport& frame);

  std::uint64_t frames = 0;
  std::array<std::chrono::nanoseconds, fenceline::zone_names.size()> zones{};
};

std::string stats_json(const fenceline::Device& device, const LoadedScene& shown, const FrameTotals& totals,
                       const Controls& controls, std::uint64_t validation_messages);

std::string memory_dump_json(const fenceline::Device& device, const LoadedScene& shown);

}  // namespace viewer
