#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(float angle;);

layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;
layout(location = 0) out vec3 shade;

void main() {
  float sine = sin(constants.angle);
  float cosine = cos(constants.angle);
  gl_Position = vec4(mat2(cosine, sine, -sine, cosine) * position, 0, 1);
  shade = color;
}
