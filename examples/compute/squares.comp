#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(uint first;);

layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Squares { uint squares[]; };

void main() {
  uint number = constants.first + gl_GlobalInvocationID.x;
  squares[gl_GlobalInvocationID.x] = number * number;
}
