#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(vec4 corners[3];);
layout(location = 0) out vec4 wide;

void main() {
  gl_Position = constants.corners[gl_VertexIndex];
  wide = vec4(1);
}
