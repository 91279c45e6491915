#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(vec2 scale; vec2 offset; uint coverage_texture; uint filtering; uint linear_target;);

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_color;
layout(location = 2) flat out uvec3 out_switches;

void main() {
  out_uv = uv;
  out_color = color;
  out_switches = uvec3(constants.coverage_texture, constants.filtering, constants.linear_target);
  gl_Position = vec4(position * constants.scale + constants.offset, 0, 1);
}
