#version 450

layout(constant_id = 0) const int count = 1;
layout(set = 1, binding = 0) uniform sampler2D pictures[count];
layout(location = 0) out vec4 color;

void main() { color = texture(pictures[count - 1], vec2(0)); }
