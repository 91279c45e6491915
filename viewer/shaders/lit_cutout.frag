#version 460
// Apart from lit.frag, because a shader that can discard loses the early depth test.
#include "blinn_phong.glsl"

void main() {
  vec4 base = base_color();
  out_color = vec4(shade(base.rgb), 1);
  if (is_cut_out(base)) discard;
}
