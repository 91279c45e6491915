#version 450

layout(set = 1, binding = 0) uniform sampler2D pictures[16];
layout(location = 0) out vec4 color;

void main() { color = texture(pictures[15], vec2(0)); }
