#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 1, binding = 0) uniform utexture2D numbers;
layout(set = 1, binding = 0) uniform sampler shared_sampler;
layout(set = 1, binding = 1) uniform texture2D picture;
layout(location = 0) out vec4 color;

void main() { color = texture(sampler2D(picture, shared_sampler), vec2(0.5)) * texelFetch(numbers, ivec2(0), 0).r; }
