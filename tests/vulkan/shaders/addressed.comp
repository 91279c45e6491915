#version 460
#extension GL_EXT_buffer_reference : require

layout(buffer_reference) buffer Word { uint value; };
layout(push_constant) uniform Constants { Word target; };

void main() { target.value = 42; }
