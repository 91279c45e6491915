// The frames. Each function fills an empty plan.
#pragma once

#include "frames/plan.hpp"

namespace fenceline::bench::plans {

using Fill = void(Plan& plan);

// Objects, drawn straight to their targets.
Fill one_stream, material_block, two_streams, gltf, per_draw_uniforms, scissors, passes, vertex_bound, pixel_bound,
    pixel_bound_many, foliage, threads;
// Passes that sample what others drew.
Fill deferred, bloom;
Fill dispatches, ui;

}  // namespace fenceline::bench::plans
