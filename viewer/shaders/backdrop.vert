#version 460
// One triangle that covers the target, at the far plane.
#include "view.glsl"

layout(location = 0) out vec3 ray;

void main() {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1;
  ray = (view.ray_from_clip * vec4(corner, 1, 0)).xyz;
  gl_Position = vec4(corner, 0, 1);
}
