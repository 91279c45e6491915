#include "screen.glsl"

TEXTURE(0) scene;
#ifdef HAS_BLOOM
TEXTURE(1) bloom;
#endif

void main() {
  vec3 light = texture(FILTERED(scene), texel).rgb;
#ifdef HAS_BLOOM
  light += texture(FILTERED(bloom), texel).rgb;
#endif
  light *= strength;
  color = vec4(sqrt(light / (1 + light)), 1);
}
