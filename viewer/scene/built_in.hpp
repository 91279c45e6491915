#pragma once

#include "scene/scene.hpp"

namespace viewer {

/// What the viewer shows without a file: a knot and some spheres on a tiled dais, inside a rising fence.
Scene built_in_scene();

/// Where it is best seen from.
inline constexpr glm::vec3 built_in_eye(3.9F, 4.0F, 9.6F);
inline constexpr glm::vec3 built_in_target(0, 0.55F, 0);

}  // namespace viewer
