// The sun, its shadow, the surroundings and the tone curve. Include view.glsl first.

const vec3 sun_color = vec3(1.60, 1.42, 1.18);
const vec3 sky_color = vec3(0.34, 0.42, 0.56);
const vec3 floor_color = vec3(0.10, 0.085, 0.075);

// How much of the sun reaches a point, from 0 to 1. The includer declares shadow_map.
float sunlight(vec3 position, vec3 normal) {
  vec3 at = (view.shadow_from_world * vec4(position + normal * view.eye.w * 2.5, 1)).xyz;
  if (any(greaterThan(abs(at.xy - 0.5), vec2(0.5)))) return 1;
  const float step = 1.0 / 2048;
  float lit = 0;
  for (int tap = 0; tap < 4; ++tap) {
    vec2 offset = vec2(tap & 1, tap >> 1) * 2 - 1;
    lit += textureLod(shadow_map, vec3(at.xy + offset * step * 0.8, min(at.z, 1)), 0);
  }
  return lit / 4;
}

// The light from around a direction. At a blur of 0 the horizon is sharp and bright; at 1 it is one even gradient.
vec3 surroundings(vec3 direction, float blur) {
  vec3 sky = sky_color * (1 + (1 - blur) * (1.6 - 2.4 * abs(direction.y)));
  return mix(floor_color, sky, clamp(0.5 + 0.5 * direction.y / (0.04 + 0.96 * blur), 0, 1));
}

vec3 tone_map(vec3 light) { return 1 - exp(-light); }
