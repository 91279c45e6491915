#version 450

#extension GL_ARB_shader_clock : require

layout(binding = 0) buffer Numbers { uvec2 time; };

void main() { time = clock2x32ARB(); }
