#pragma once

#include "shape.hpp"

namespace fenceline::test {

inline constexpr std::uint32_t draws_in_scene = 120;

// Draws a point for each of many meshes, groups and constants that the seed makes up. Returns the pixels, each of which
// is a hash and then 1, or else zeros; or why the shape has no pipeline.
Result<std::vector<std::array<std::uint32_t, 2>>> draw_scene(Device& device, const Shape& shape, std::uint32_t seed);

}  // namespace fenceline::test
