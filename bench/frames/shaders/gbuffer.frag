#version 450
#define HAS_MATERIAL_BLOCK
#include "material.glsl"

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 finish;

void main() {
  albedo = vec4(albedo_here(), 1);
  normal = vec4(normal_here(), 0);
  finish = vec4(gloss_here(), ambient, 0, 0);
}
