#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(vec4 gain; float alpha;);  // 20 bytes, which MSL pads to 32
layout(set = 0, binding = 1) uniform Shared { float blue; };
layout(set = 1, binding = 0) uniform sampler2D red;
layout(set = 1, binding = 1) uniform sampler2D unused;
layout(set = 1, binding = 2) uniform sampler2D green;
layout(location = 0) in float half_blue;
layout(location = 0) out vec4 color;

void main() {
  color = constants.gain * vec4(texture(red, vec2(0)).r, texture(green, vec2(0)).r, half_blue + blue / 2, constants.alpha);
}
