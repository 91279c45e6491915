#version 460
#include <fenceline.glsl>

layout(set = 0, binding = 0) uniform Tint { vec4 tint; };
layout(location = 0) out vec4 color;

void main() { color = tint; }
