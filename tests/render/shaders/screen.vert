#version 450

layout(location = 0) out vec4 wide;

// One triangle over the whole target.
void main() {
  gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
  wide = vec4(0.2, 0.4, 0.6, 0.8);
}
