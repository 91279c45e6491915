#define TEXTURE_SET 1
#include "object.glsl"

TEXTURE(0) albedo_map;
TEXTURE(1) normal_map;
TEXTURE(2) gloss_map;
#ifdef HAS_MATERIAL_BLOCK
MATERIAL_BLOCK(3) Material {
  vec4 base_color;
  vec4 emission;
};
#endif

layout(location = 0) in vec3 place;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec2 texel;

vec3 albedo_here() {
  vec3 albedo = tint.rgb * texture(FILTERED(albedo_map), texel).rgb;
#ifdef HAS_MATERIAL_BLOCK
  albedo = albedo * base_color.rgb + emission.rgb;
#endif
#ifdef HAS_DRAW_BLOCK
  albedo = albedo * shade.rgb + glow.rgb;
#endif
  return albedo;
}

vec3 normal_here() { return normalize(normalize(facing) + 0.5 * texture(FILTERED(normal_map), texel).xyz - 0.25); }

float gloss_here() { return texture(FILTERED(gloss_map), texel).r; }
