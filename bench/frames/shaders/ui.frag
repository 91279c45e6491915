#version 450
#define TEXTURE_SET 1
#include "dialect.glsl"

TEXTURE(0) picture;

layout(location = 0) in vec2 texel;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;

void main() { color = tint * texture(FILTERED(picture), texel); }
