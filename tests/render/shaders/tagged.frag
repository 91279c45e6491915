#version 460
#include <fenceline.glsl>

layout(set = 0, binding = 0) uniform usampler2D tags;
layout(location = 0) flat in uvec4 seen;
layout(location = 0) out uvec4 color;

uint tag = texelFetch(tags, ivec2(0), 0).r;

void main() { color = uvec4(seen.x, tag, seen.zw); }
