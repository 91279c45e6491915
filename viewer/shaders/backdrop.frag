#version 460
// The sky, and a ground that catches the shadow. The ground lies under the whole scene, so it hides nothing.
#include "view.glsl"

layout(set = 1, binding = 0) uniform sampler2DShadow shadow_map;
layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 out_color;

#include "light.glsl"

const vec3 zenith = vec3(0.006, 0.009, 0.018);
const vec3 horizon = vec3(0.020, 0.028, 0.052);
const vec3 stage = vec3(0.095, 0.105, 0.135);

void main() {
  vec3 direction = normalize(ray);
  float height = view.eye.y - view.ground.y;
  bool on_ground = height > 0 && direction.y < 0;
  vec3 position = view.eye.xyz + direction * height / max(-direction.y, 1e-4);
  vec2 place = (position.xz - view.ground.xz) / view.ground.w;
  float pool = on_ground ? exp(-0.55 * dot(place, place)) : 0;
  float shadow = on_ground ? 1 - sunlight(position, vec3(0)) : 0;

  vec2 cell = place * 5;
  vec2 to_line = abs(fract(cell + 0.5) - 0.5) / max(fwidth(cell), 1e-6);
  float line = max(1 - min(to_line.x, to_line.y), 0);

  vec3 color = view.background.rgb;
  if (view.background.w == 0) {
    color = mix(mix(horizon, zenith, smoothstep(0, 0.6, abs(direction.y))), stage * (1 + 0.25 * line), pool);
    // Dark gradients band in 8 bits, unless they are dithered.
    color *= 1 + 0.03 * (float((int(gl_FragCoord.x) * 2 + int(gl_FragCoord.y) * 3) & 3) / 3 - 0.5);
  }
  out_color = vec4(color * mix(vec3(1), vec3(0.30, 0.34, 0.44), shadow), 1);
}
