#version 460

layout(set = 0, binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) flat in uvec3 switches;
layout(location = 0) out vec4 out_color;

vec3 to_linear(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
vec3 to_srgb(vec3 c) { return mix(1.055 * pow(c, vec3(1 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))); }

const uint by_group = 0, nearest = 1;  // as Filtering

// A group's sampler is fixed. But every filter gives the same at a texel's centre, so the others can be built from
// samples there, and the sampler's wrap still applies.
vec4 filter_mip(float mip, uint filtering) {
  vec2 size = vec2(textureSize(image, int(mip)));
  if (filtering == nearest) return textureLod(image, (floor(uv * size) + 0.5) / size, mip);
  vec2 position = uv * size - 0.5;
  vec2 low = (floor(position) + 0.5) / size;
  vec2 high = (floor(position) + 1.5) / size;
  vec2 weight = fract(position);
  return mix(mix(textureLod(image, low, mip), textureLod(image, vec2(high.x, low.y), mip), weight.x),
             mix(textureLod(image, vec2(low.x, high.y), mip), textureLod(image, high, mip), weight.x), weight.y);
}

vec4 sample_image(uint filtering) {
  if (filtering == by_group) return texture(image, uv);
  vec2 position = uv * vec2(textureSize(image, 0));
  float texels_per_pixel = max(length(dFdx(position)), length(dFdy(position)));
  float mip = min(log2(max(texels_per_pixel, 1)), float(textureQueryLevels(image) - 1));
  if (filtering == nearest) return filter_mip(round(mip), filtering);
  vec4 finer = filter_mip(floor(mip), filtering);
  return fract(mip) == 0 ? finer : mix(finer, filter_mip(ceil(mip), filtering), fract(mip));
}

void main() {
  bool coverage_texture = switches.x != 0, linear_target = switches.z != 0;
  vec4 texel = sample_image(switches.y);
  if (coverage_texture) texel = vec4(1, 1, 1, texel.r);
  // ImGui's colours are sRGB, and its gradients and tints are meant to work on those values.
  out_color = color * vec4(to_srgb(texel.rgb), texel.a);
  if (linear_target) out_color.rgb = to_linear(out_color.rgb);
}
