#version 460
#include <fenceline.glsl>
#include "quad.glsl"

layout(set = 1, binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 look_up(sampler2D source, vec2 at) { return textureLod(source, at, constants.lod); }

// The colour scales and shifts the coordinates.
void main() { color = look_up(picture, uv * (1 + constants.color.xy) + constants.color.zw); }
