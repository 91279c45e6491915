#version 450

layout(location = 0) out vec2 position;

// One triangle over the whole target.
void main() {
  position = vec2(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1);
  gl_Position = vec4(position, 0, 1);
}
