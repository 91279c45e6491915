#version 450

layout(location = 0) in vec2 narrow;
layout(location = 5) in vec4 never_read;
layout(location = 0) out vec4 color;

void main() { color = vec4(narrow, 0, 1); }
