#version 450
#extension GL_EXT_samplerless_texture_functions : require
#include "screen.glsl"

TEXTURE(0) albedos;
TEXTURE(1) normals;
TEXTURE(2) finishes;
TEXTURE(3) depths;
SHADOW_MAP(4) first_cascade;
SHADOW_MAP(5) second_cascade;
SHADOW_MAP(6) third_cascade;
SHADOW_MAP(7) fourth_cascade;
SHADOW_SAMPLER
VIEW_BLOCK(8) Sun {
  mat4 cascades[4];
  vec4 to_sun;
};

float sunshine(vec3 place) {
  int cascade = 0;
  vec3 seen = (cascades[0] * vec4(place, 1)).xyz;
  while (cascade < 3 && max(abs(seen.x), abs(seen.y)) > 1) seen = (cascades[++cascade] * vec4(place, 1)).xyz;
  const vec3 at = vec3(0.5 + vec2(0.5, -0.5) * seen.xy, seen.z - threshold);
  if (cascade == 0) return textureLod(COMPARED(first_cascade), at, 0);
  if (cascade == 1) return textureLod(COMPARED(second_cascade), at, 0);
  if (cascade == 2) return textureLod(COMPARED(third_cascade), at, 0);
  return textureLod(COMPARED(fourth_cascade), at, 0);
}

void main() {
  const vec3 albedo = texture(FILTERED(albedos), texel).rgb;
  const vec3 normal = texture(FILTERED(normals), texel).xyz;
  const vec2 finish = texture(FILTERED(finishes), texel).xy;
  const vec3 place = vec3(2 * texel.x - 1, 1 - 2 * texel.y, texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
  const float facing = max(dot(normal, to_sun.xyz), 0);
  color = vec4(finish.y * albedo + strength * sunshine(place) * (albedo * facing + finish.x * pow(facing, 32)), 1);
}
