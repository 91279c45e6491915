#version 460
#include <fenceline.glsl>
#include "quad.glsl"

layout(location = 0) out vec4 color;

void main() { color = constants.color; }
