#version 460
#include <fenceline.glsl>

FENCELINE_CONSTANTS(vec4 color; vec4 corners;);  // compare quad.glsl
layout(location = 0) out vec4 color;

void main() { color = vec4(constants.color); }
