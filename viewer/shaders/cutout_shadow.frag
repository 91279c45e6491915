#version 460
#include "material.glsl"

void main() {
  vec4 base = base_color();
  if (is_cut_out(base) || opacity(base) < 0.5) discard;
}
