#version 460
#include "blinn_phong.glsl"

void main() { out_color = shade(base_color()); }
