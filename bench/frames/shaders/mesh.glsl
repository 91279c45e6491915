#include "object.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
#ifdef INSTANCED
layout(location = 3) in vec4 instance;  // an offset and a scale
#endif
layout(location = 0) out vec3 place;
layout(location = 1) out vec3 facing;
layout(location = 2) out vec2 texel;

void main() {
  vec3 local = position;
  texel = uv;
#ifdef INSTANCED
  local = local * instance.w + instance.xyz;
#endif
#ifdef HAS_DRAW_BLOCK
  local += shift.xyz;
  texel = uv * uv_transform.xy + uv_transform.zw;
#endif
  place = (model * vec4(local, 1)).xyz;
  facing = (model * vec4(normal, 0)).xyz;
  gl_Position = view_projection * vec4(place, 1);
}
