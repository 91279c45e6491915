#version 450

layout(location = 0) out vec2 texel;

// One triangle that covers the target.
void main() {
  texel = vec2(gl_VertexIndex & 2, (gl_VertexIndex << 1) & 2);
  gl_Position = vec4(2 * texel.x - 1, 1 - 2 * texel.y, 0, 1);
}
