#version 450

layout(set = 1, binding = 0) uniform sampler2DShadow depths;
layout(location = 0) out vec4 color;

void main() { color = vec4(texture(depths, vec3(0))); }
