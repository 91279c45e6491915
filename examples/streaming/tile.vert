#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(uint place;);

layout(location = 0) out vec2 uv;

// One cell of a grid of 8 x 8, as a strip.
void main() {
  uv = vec2(gl_VertexIndex % 2, gl_VertexIndex / 2);
  gl_Position = vec4((vec2(constants.place % 8, constants.place / 8 % 8) + uv) / 4 - 1, 0, 1);
}
