// A material of ordinary size, for timing create_pipeline. The salt makes it new to the driver's caches.
layout(constant_id = 0) const float salt = 1;

layout(push_constant) uniform Object {
  mat4 model;
  vec4 tint;
};
layout(set = 0, binding = 0) uniform Scene {
  mat4 view_projection;
  vec4 eye;
  vec4 lights[8];
};
