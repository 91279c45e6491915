#version 450
#include "screen.glsl"

TEXTURE(0) source;

vec3 tap(float x, float y) { return texture(FILTERED(source), texel + vec2(x, y) * pixel).rgb; }

void main() {
  const vec3 mean = (4 * tap(0, 0) + tap(-1, -1) + tap(1, -1) + tap(-1, 1) + tap(1, 1)) / 8;
  color = vec4(strength * max(mean - threshold, 0), 0);
}
