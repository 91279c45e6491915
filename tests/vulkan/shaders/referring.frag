#version 450

#extension GL_EXT_buffer_reference : require

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) readonly buffer Node { vec4 color; Node next; };
layout(push_constant) uniform Start { layout(offset = 48) Node first; };
layout(location = 0) out vec4 color;

void main() { color = first.next.color; }
