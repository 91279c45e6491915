#version 460
// Apart from lit.frag, because a shader that can discard loses the early depth test.
#include "blinn_phong.glsl"

void main() {
  vec4 base = base_color();
  out_color = shade(base);
  if (is_cut_out(base)) discard;
}
