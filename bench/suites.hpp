// Each suite appends its rows to the report.
#pragma once

#include "report.hpp"

namespace fenceline::bench {

using Suite = void(const Settings& settings, Report& report);

// The workloads, on the engine, on plain Vulkan and on the peers.
Suite compare;
// Whole frames of ordinary renderers, on the same subjects. An item is a frame.
Suite frames;
// The same workloads as their counts grow, and recording on several threads.
Suite scaling;
// The other calls of the API, on small and large inputs.
Suite calls;
// What a mass of drops, or a stream of uploads, does to the frames beside it; and what F does to a GPU-bound loop.
Suite pacing;
// create_pipeline with and without the merged form, new to the driver and from a saved cache.
Suite pipelines;

}  // namespace fenceline::bench
