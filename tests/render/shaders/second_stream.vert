#version 460
#include <fenceline.glsl>
#include "point.glsl"

layout(location = 1) in uint value;

void main() { light_pixel(value); }
