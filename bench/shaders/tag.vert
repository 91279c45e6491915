#version 460
#include "constants.glsl"

layout(location = 0) in vec2 corner;
layout(location = 1) in uint buffer_tag;
layout(location = 0) flat out uvec2 tags;

// A triangle around the centre of one pixel.
void main() {
  vec2 position = (vec2(constants.pixel % 128, constants.pixel / 128) + corner) / 64 - 1;
  gl_Position = vec4(position.x, Y_SIGN * position.y, 0, 1);
  tags = uvec2(buffer_tag, constants.tag + constants.rest[2].w);
}
