#version 460

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) uniform Frame { uint number; };
layout(set = 0, binding = 1) buffer Log { uint entries[]; };

void main() { entries[number - 1] = number; }
