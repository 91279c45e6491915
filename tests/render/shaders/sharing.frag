#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(constant_id = 0) const int width = 1;
const ivec3 sides = (ivec2(width, 3) * 2).yxy + 1;

// The sampler at a binding serves the textures of the others, as HLSL's s0 and s1 do.
layout(binding = 0) uniform texture2D numbers;
layout(binding = 0) uniform sampler blending;
layout(binding = 1) uniform texture2D pictures[sides.y];
layout(binding = 1) uniform sampler picking;

layout(location = 0) in vec4 wide;
layout(location = 0) out vec4 color;
layout(location = 1) out ivec4 never_written;

void main() {
  color.r = texture(sampler2D(pictures[2], blending), vec2(0.5)).r;
  color.g = texture(sampler2D(pictures[2], picking), vec2(0.6)).r;
  color.b = texelFetch(numbers, ivec2(0), 0).r;
  color.a = interpolateAtCentroid(wide).a;
}
