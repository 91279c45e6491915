#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(uint picked; vec4 colors[63];);
layout(location = 0) out vec4 color;

void main() { color = constants.colors[constants.picked]; }
