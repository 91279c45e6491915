#include "dialect.glsl"
#include "camera.glsl"

CONSTANTS Object {
  mat4 model;
  vec4 tint;
  vec4 lights[3];  // a position and a strength
};

#ifdef HAS_DRAW_BLOCK
DRAW_BLOCK Extras {
  vec4 shift;
  vec4 uv_transform;
  vec4 shade;
  vec4 glow;
};
#endif
