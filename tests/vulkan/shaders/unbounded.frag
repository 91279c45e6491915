#version 450

#extension GL_EXT_nonuniform_qualifier : require

layout(binding = 0) uniform sampler2D everything[];
layout(location = 0) out vec4 color;

void main() { color = texture(everything[nonuniformEXT(int(gl_FragCoord.x))], vec2(0)); }
