#version 450

#extension GL_EXT_scalar_block_layout : require

layout(binding = 0, scalar) uniform Scalars { float skipped; vec3 steps[2]; };
layout(location = 15, component = 0) in float first;
layout(location = 15, component = 1) in vec2 rest;
layout(location = 0) out vec4 color;

void main() {
  float constants = steps[1].y;  // no name is reserved
  color = vec4(first, rest, constants);
}
