#version 460
#include <fenceline.glsl>

layout(set = 0, binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) flat in uvec2 switches;
layout(location = 0) out vec4 out_color;

vec3 to_linear(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
vec3 to_srgb(vec3 c) { return mix(1.055 * pow(c, vec3(1 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))); }

void main() {
  vec4 texel = texture(image, uv);
  if (switches.x != 0) texel = vec4(1, 1, 1, texel.r);
  // ImGui's colours are sRGB, and its gradients are meant to run between those values: so convert here, not by vertex.
  out_color = switches.y != 0 ? vec4(to_linear(color.rgb), color.a) * texel : color * vec4(to_srgb(texel.rgb), texel.a);
}
