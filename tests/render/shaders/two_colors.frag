#version 460
#include <fenceline.glsl>
#include "quad.glsl"

layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
  first = constants.color;
  second = constants.color.bgra * 2;
}
