#version 460
#include <fenceline.glsl>

layout(location = 0) flat in uvec4 seen;
layout(location = 0) out uvec4 color;

void main() { color = seen; }
