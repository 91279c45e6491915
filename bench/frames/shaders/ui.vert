#version 450
#include "dialect.glsl"
#include "camera.glsl"

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 ink;
layout(location = 0) out vec2 texel;
layout(location = 1) out vec4 tint;

void main() {
  gl_Position = view_projection * vec4(position, 0, 1);
  texel = uv;
  tint = vec4(ink.rgb + ambient, ink.a);
}
