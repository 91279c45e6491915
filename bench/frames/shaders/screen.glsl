#define TEXTURE_SET 0
#include "dialect.glsl"

CONSTANTS Effect {
  vec2 pixel;  // its size in texture coordinates
  float strength;
  float threshold;
};

layout(location = 0) in vec2 texel;
layout(location = 0) out vec4 color;
