#version 460
#include <fenceline.glsl>
#include "point.glsl"

layout(location = 0) in uint value;

void main() { light_pixel(value); }
