// What a mesh's two stages share. It matches MaterialConstants in render/gpu_scene.hpp.
#include "view.glsl"

const int base_color_map = 0, normal_map = 1, emissive_map = 2, metal_rough_map = 3, occlusion_map = 4;

// Bit n of the flags says that map n is there, and bit 8 + n that it uses the second UV set.
const uint second_uv_flag = 1 << 8, transform_flag = 1 << 16, blend_flag = 1 << 17;

FENCELINE_CONSTANTS(
  vec4 base_color;
  vec4 emissive;  // w: the alpha below which a pixel is cut out
  vec4 surface;   // metallic, roughness, normal scale, occlusion strength
  uint flags;
  mat3x2 uv_transforms[5];
);

#ifdef FENCELINE_VERTEX
#define BETWEEN_STAGES out
#else
#define BETWEEN_STAGES in
#endif
layout(location = 0) BETWEEN_STAGES vec4 color;
layout(location = 1) BETWEEN_STAGES vec3 world_position;
layout(location = 2) BETWEEN_STAGES vec3 world_normal;
layout(location = 3) flat BETWEEN_STAGES vec4 material_emissive;
layout(location = 4) flat BETWEEN_STAGES vec4 material_surface;

#ifndef NO_MAPS
layout(location = 5) flat BETWEEN_STAGES uint material_flags;
layout(location = 6) BETWEEN_STAGES vec4 world_tangent;
layout(location = 7) BETWEEN_STAGES vec4 base_and_normal_uv;
layout(location = 8) BETWEEN_STAGES vec4 emissive_and_metal_uv;
layout(location = 9) BETWEEN_STAGES vec2 occlusion_uv;

bool has_map(int map) { return (material_flags & 1u << map) != 0; }

#ifdef FENCELINE_FRAGMENT
layout(set = 1, binding = 0) uniform sampler2D base_color_texture;
layout(set = 1, binding = 1) uniform sampler2D normal_texture;
layout(set = 1, binding = 2) uniform sampler2D emissive_texture;
layout(set = 1, binding = 3) uniform sampler2D metal_rough_texture;
layout(set = 1, binding = 4) uniform sampler2D occlusion_texture;

vec4 base_color() { return has_map(base_color_map) ? color * texture(base_color_texture, base_and_normal_uv.xy) : color; }
bool is_cut_out(vec4 base) { return base.a < material_emissive.w; }
float opacity(vec4 base) { return (material_flags & blend_flag) != 0 ? base.a : 1; }
#endif
#endif
