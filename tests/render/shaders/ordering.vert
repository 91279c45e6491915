#version 460
#include <fenceline.glsl>
#define SET 0
#define FIRST_STORAGE 0
#include "ordering.glsl"

layout(location = 0) in uint first;
#ifdef WIDE
layout(location = 1) in uint second;
layout(location = 2) in uint of_instance;
#endif
layout(location = 0) flat out uvec2 pixel_and_value;

void main() {
  uint side = constants.side;
  uint pixel = (constants.salt % 64u + uint(gl_VertexIndex + 8 * gl_InstanceIndex)) % (side * side);
  uint value = stir(gather(dawdle(), pixel), first);
#ifdef WIDE
  value = stir(stir(value, second), of_instance);
#endif
  vec2 place = (vec2(pixel % side, pixel / side) + 0.5) / float(side);
  gl_Position = vec4(2 * place.x - 1, 1 - 2 * place.y, float(value % 1023u + 1u) / 1024, 1);
  gl_PointSize = 1;
  pixel_and_value = uvec2(pixel, value);
}
