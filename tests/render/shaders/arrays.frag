#version 450

layout(push_constant) uniform Pick { uint picked; };
layout(set = 0, binding = 2) uniform sampler2D pictures[3];
layout(set = 0, binding = 300) uniform Tint { float blue; } tints[2];
layout(set = 1, binding = 0) uniform texture2D alone;
layout(set = 2, binding = 0) uniform sampler samplers[2];
layout(set = 3, binding = 1) uniform samplerCubeArray cubes;
layout(location = 0) out vec4 color;

void main() {
  color = vec4(texture(pictures[picked], vec2(0)).r, texture(sampler2D(alone, samplers[1]), vec2(1.25, 0.5)).r,
               tints[1].blue, texture(cubes, vec4(0, -1, 0, 1)).r);
}
