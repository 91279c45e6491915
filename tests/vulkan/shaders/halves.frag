#version 450
#extension GL_EXT_shader_16bit_storage : require

layout(set = 0, binding = 0) uniform Camera { float exposure; };
layout(set = 1, binding = 0) uniform Material { f16vec4 tint; };
layout(location = 0) out vec4 color;

void main() { color = exposure * vec4(tint); }
