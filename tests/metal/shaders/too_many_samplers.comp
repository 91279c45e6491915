#version 460
#include <fenceline.glsl>

#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
#define DECLARE(n) layout(set = 0, binding = n) uniform sampler2D image##n;
#define ADD(n) +textureLod(image##n, vec2(0), 0)

EACH(DECLARE)
layout(set = 1, binding = 0) uniform sampler2D extra;
layout(set = 2, binding = 0) buffer Result { vec4 sum; };

void main() { sum = textureLod(extra, vec2(0), 0) EACH(ADD); }
