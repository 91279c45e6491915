#version 450

layout(binding = 0) buffer Counter { uint count; };
layout(location = 0) out vec4 color;

void main() {
  atomicAdd(count, 1);
  color = vec4(1);
}
