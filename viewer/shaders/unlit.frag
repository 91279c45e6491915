#version 460
#include "material.glsl"

layout(location = 0) out vec4 out_color;

void main() {
  vec4 base = base_color();
  if (is_cut_out(base)) discard;
  out_color = vec4(base.rgb, opacity(base));
}
