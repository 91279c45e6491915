#version 450
#include "dialect.glsl"

layout(local_size_x = 64) in;
CONSTANTS Job {
  uint seed;
  float time;
};
STORAGE Values { uint values[]; };

void main() { values[gl_GlobalInvocationID.x] = (gl_GlobalInvocationID.x + seed) * 2654435761u + floatBitsToUint(time); }
