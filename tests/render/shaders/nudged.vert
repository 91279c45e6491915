#version 460
#include <fenceline.glsl>
#include "point.glsl"

layout(location = 0) in uint value;
layout(location = 1) in float nudge;

void main() {
  pixel += int(nudge + 0.5);
  light_pixel(value);
}
