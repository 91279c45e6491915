#version 450

layout(location = 3) in vec2 position;
layout(location = 9) in vec4 shades;
layout(location = 15, component = 0) out float first;
layout(location = 15, component = 1) out vec2 rest;

void main() {
  gl_Position = vec4(position, 0, 1);
  first = shades.x;
  rest = shades.yz;
}
