#version 450

layout(set = 0, binding = 0) uniform sampler2D pictures[40];
layout(set = 1, binding = 0) buffer Result { vec4 sum; };

void main() {
  sum = vec4(0);
  for (int index = 0; index < 40; ++index) sum += textureLod(pictures[index], vec2(0), 0);
}
