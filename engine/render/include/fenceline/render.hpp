// The whole public API, less the choice of a backend: <fenceline/vulkan.hpp> or <fenceline/metal.hpp>.
//
// One convention holds on every backend. In clip space +Y is up and depth runs from 0 to 1. Pixel and texture
// coordinates start at the top left. A triangle faces the viewer when its vertices run counter-clockwise on screen.
#pragma once

#include <fenceline/render/device.hpp>
