// Blinn-Phong, with its colours and its exponent taken from a metallic-roughness material. See docs/viewer.md.
#include "material.glsl"

layout(set = 2, binding = 0) uniform sampler2DShadow shadow_map;
layout(location = 0) out vec4 out_color;

#include "light.glsl"

// The normal of the surface itself, on the side that is seen.
vec3 surface_normal(vec3 dx, vec3 dy, vec3 to_eye) {
  if (dot(world_normal, world_normal) > 0) return normalize(gl_FrontFacing ? world_normal : -world_normal);
  vec3 face = cross(dx, dy);
  return dot(face, face) > 0 ? normalize(dot(face, to_eye) < 0 ? -face : face) : to_eye;
}

#ifndef NO_MAPS
vec3 mapped_normal(vec3 normal, vec3 dx, vec3 dy) {
  vec3 bump = texture(normal_texture, base_and_normal_uv.zw).xyz * 2 - 1;
  bump.xy *= material_surface.z;
  vec2 uv_dx = dFdx(base_and_normal_uv.zw);
  vec2 uv_dy = dFdy(base_and_normal_uv.zw);

  float side = gl_FrontFacing ? 1 : -1;
  vec3 tangent = world_tangent.xyz * side;
  float handedness = world_tangent.w * side;
  if (dot(tangent, tangent) == 0) {
    // The tangent is where u grows, and the bitangent where v falls.
    float area = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    tangent = (dx * uv_dy.y - dy * uv_dx.y) * area * side;
    vec3 up = (dx * uv_dy.x - dy * uv_dx.x) * area * side;
    handedness = dot(cross(normal, tangent), up);
  }
  tangent -= normal * dot(normal, tangent);
  if (dot(tangent, tangent) == 0) return normal;
  tangent = normalize(tangent);
  return normalize(mat3(tangent, cross(normal, tangent) * sign(handedness), normal) * bump);
}
#endif

vec3 shade(vec3 base) {
  // In units of the scene's size, so that products of derivatives stay in range.
  vec3 offset = (view.eye.xyz - world_position) / view.ground.w;
  vec3 dx = -dFdx(offset) * 1000;
  vec3 dy = -dFdy(offset) * 1000;
  vec3 to_eye = normalize(offset);
  vec3 surface = surface_normal(dx, dy, to_eye);

  vec3 normal = surface;
  vec2 metal_rough = material_surface.xy;
  vec3 emissive = material_emissive.rgb;
  float occlusion = 1;
#ifndef NO_MAPS
  if (has_map(normal_map)) normal = mapped_normal(surface, dx, dy);
  if (has_map(metal_rough_map)) metal_rough *= texture(metal_rough_texture, emissive_and_metal_uv.zw).bg;
  if (has_map(emissive_map)) emissive *= texture(emissive_texture, emissive_and_metal_uv.xy).rgb;
  if (has_map(occlusion_map)) occlusion = mix(1, texture(occlusion_texture, occlusion_uv).r, material_surface.w);
#endif

  float roughness = clamp(metal_rough.y, 0.15, 1);
  float exponent = 2 / pow(roughness, 4) - 1;
  vec3 diffuse = base * (1 - metal_rough.x);
  vec3 specular = mix(vec3(0.04), base, metal_rough.x);

  vec3 halfway = normalize(view.sun.xyz + to_eye);
  float highlight = (exponent + 8) / 8 * pow(max(dot(normal, halfway), 1e-6), exponent);
  vec3 direct = sun_color * max(dot(normal, view.sun.xyz), 0) * (diffuse + specular * highlight);

  float grazing = pow(clamp(1 - dot(normal, to_eye), 1e-6, 1), 5) * (1 - roughness);
  vec3 ambient = diffuse * surroundings(normal, 1) +
                 mix(specular, vec3(1), grazing) * surroundings(reflect(-to_eye, normal), roughness * roughness);

  return tone_map(direct * sunlight(world_position, surface) + ambient * occlusion + emissive);
}
