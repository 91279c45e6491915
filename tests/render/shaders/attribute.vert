#version 460
#include <fenceline.glsl>
#include "point.glsl"

layout(location = 0) in uint value;
#if defined(WHOLE)
layout(location = 1) in uvec4 given;
uvec4 bits() { return given; }
#elif defined(MATRIX)
layout(location = 1) in mat2 given;
layout(location = 3, component = 1) in float second;
uvec4 bits() { return floatBitsToUint(vec4(given[0].y, given[gl_InstanceIndex % 2].x, given[1].y, second)); }
#else
layout(location = 1) in vec4 given;
uvec4 bits() { return floatBitsToUint(given); }
#endif

void main() {
  light_pixel(value);
  seen = bits();
}
