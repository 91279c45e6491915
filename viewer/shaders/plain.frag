#version 460
// For an opaque material without maps, which is what the densest meshes have. Half as much passes between the stages.
#define NO_MAPS
#include "blinn_phong.glsl"

void main() { out_color = vec4(shade(color.rgb), 1); }
