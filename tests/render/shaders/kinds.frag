#version 460
#include <fenceline.glsl>
#include "quad.glsl"

layout(set = 0, binding = 0) uniform sampler2DArray layers;
layout(set = 0, binding = 1) uniform samplerCube cube;
layout(set = 1, binding = 0) uniform sampler3D volume;
layout(set = 2, binding = 0) uniform sampler2DShadow shadow;
layout(location = 0) out vec4 color;

void main() {
  vec4 at = constants.color;
  color = vec4(texture(layers, vec3(0.5, 0.5, at.w)).r, texture(cube, at.xyz).r,
               texture(volume, vec3(0.5, 0.5, constants.lod)).r, texture(shadow, vec3(0.5, 0.5, constants.depth)));
}
