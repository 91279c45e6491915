#version 460
#include <fenceline.glsl>

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) readonly buffer List { vec4 list[]; };
layout(set = 0, binding = 1) buffer Count { uint count; };

void main() { count = uint(list.length()); }
