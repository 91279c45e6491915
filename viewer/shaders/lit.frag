#version 460
#include "blinn_phong.glsl"

void main() {
  vec4 base = base_color();
  out_color = vec4(shade(base.rgb), opacity(base));
}
