#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(uint rounds;);
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Counters { uint counters[]; };

// As much work as it is told to do, which no compiler can shorten.
void main() {
  uint value = counters[gl_LocalInvocationID.x] + gl_WorkGroupID.x;
  for (uint round = 0; round < constants.rounds; ++round) value = value * value + round;
  if (value == 0x12345678 || constants.rounds == 0) counters[gl_LocalInvocationID.x] = value + 1;
}
