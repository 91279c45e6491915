#version 460
#include <fenceline.glsl>
#include "point.glsl"

layout(location = 0) in uint value;
layout(location = 1) in uint other;

void main() { light_pixel(value + other); }
