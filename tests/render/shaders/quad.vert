#version 460
#include <fenceline.glsl>
#include "quad.glsl"

layout(location = 0) out vec2 uv;

// Two counter-clockwise triangles; or, as a strip, the first four vertices.
void main() {
  const vec2 unit[6] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0, 1}, {1, 0}};
  vec2 corner = unit[gl_VertexIndex];
  uv = vec2(corner.x, 1 - corner.y);
  gl_Position = vec4(mix(constants.corners.xy, constants.corners.zw, corner), constants.depth, 1);
}
