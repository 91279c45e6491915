#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(uint amount;);
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) readonly buffer Source { uint source[]; };
layout(set = 0, binding = 1) buffer Target { uint target[]; };

void main() { target[gl_GlobalInvocationID.x] = source[gl_GlobalInvocationID.x] + constants.amount; }
