// The vertex stage of a mesh.
#include "material.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uv_sets;
layout(location = 4) in vec4 vertex_color;

#ifndef NO_MAPS
vec2 uv_of(int map) {
  vec2 uv = (material_flags & second_uv_flag << map) != 0 ? uv_sets.zw : uv_sets.xy;
  if ((material_flags & transform_flag) != 0) uv = constants.uv_transforms[map] * vec3(uv, 1);
  return uv;
}
#endif

// Zero stays zero, which tells the fragment shader to work the direction out.
vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

void main() {
  mat4x3 model = transpose(instances[gl_InstanceIndex]);
  world_position = model * vec4(position, 1);
  gl_Position = view.clip_from_world * vec4(world_position, 1);
  gl_PointSize = 1;

  // Cofactors turn normals rightly under any scale, with no inverse. Dividing first keeps tiny models in range.
  vec3 largest = max(abs(model[0]), max(abs(model[1]), abs(model[2])));
  mat3 turn = mat3(model) / max(largest.x, max(largest.y, largest.z));
  mat3 cofactors = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
  float mirror = dot(turn[0], cofactors[0]) < 0 ? -1 : 1;
  world_normal = unit(cofactors * normal.xyz) * mirror;

  color = constants.base_color * vertex_color;
  material_emissive = constants.emissive;
  material_surface = constants.surface;
#ifndef NO_MAPS
  material_flags = constants.flags;
  world_tangent = vec4(unit(turn * tangent.xyz), tangent.w * mirror);
  base_and_normal_uv = vec4(uv_of(base_color_map), uv_of(normal_map));
  emissive_and_metal_uv = vec4(uv_of(emissive_map), uv_of(metal_rough_map));
  occlusion_uv = uv_of(occlusion_map);
#endif
}
