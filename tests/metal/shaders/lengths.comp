#version 460
#include <fenceline.glsl>

layout(set = 0, binding = 0) buffer Lengths { uint lengths[2]; };
layout(set = 0, binding = 1) readonly buffer Words { uint words[]; };
layout(set = 1, binding = 0) readonly buffer Vectors { vec4 header; vec4 vectors[]; };

void main() {
  lengths[0] = words.length() + words[0];
  lengths[1] = vectors.length() + uint(header.x);
}
