#version 460
#include <fenceline.glsl>

layout(set = 0, binding = 0) buffer First { float value; } first;
layout(set = 0, binding = 0) buffer Second { uint value; } second;

void main() { first.value = float(second.value); }
