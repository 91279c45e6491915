#pragma once

#include "scene/scene.hpp"

namespace viewer {

/// What the viewer shows without a file: a knot and some spheres on a tiled dais, inside a rising fence.
Scene built_in_scene();

/// Where it is best seen from.
inline constexpr glm::vec3 built_in_eye(3.6F, 3.7F, 9.3F);
inline constexpr glm::vec3 built_in_target(-0.3F, 0.6F, 0.1F);

}  // namespace viewer
