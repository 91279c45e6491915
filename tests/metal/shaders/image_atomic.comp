#version 460
#include <fenceline.glsl>

layout(set = 0, binding = 0, r32ui) uniform uimage2D counts;

void main() { imageAtomicAdd(counts, ivec2(0), 1); }
