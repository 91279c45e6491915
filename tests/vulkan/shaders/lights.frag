#version 460

layout(push_constant) uniform Constants {
  vec4 corners;
  vec4 color;
  float depth;
  float lod;
  int count;
  vec4 lights[3];
} constants;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(0);
#if defined(BY_PIXEL)
  int light = 0;
  for (int step = 0; step < int(gl_FragCoord.x); ++step) ++light;
  color = constants.lights[light];
#else
  for (int light = 0; light < constants.count; ++light) color += constants.lights[light];
#endif
}
