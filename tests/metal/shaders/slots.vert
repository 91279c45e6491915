#version 460
#include <fenceline.glsl>

// It uses other bindings than slots.frag, so the one that they share has a different slot in each.
layout(set = 0, binding = 0) uniform Placement { vec2 scale; };
layout(set = 0, binding = 1) uniform Shared { float blue; };
layout(location = 0) in vec2 position;
layout(location = 0) out float half_blue;

void main() {
  half_blue = blue / 2;
  gl_Position = vec4(position * scale, 0, 1);
}
