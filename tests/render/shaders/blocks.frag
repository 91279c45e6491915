#version 460

layout(set = 0, binding = 0) uniform usampler2D tags;
#ifndef ONLY_SECOND
layout(set = 1, binding = 0) uniform First { uint first; };
#else
const uint first = 0;
#endif
layout(set = 1, binding = 1) uniform Second { uint second; };
layout(set = 1, binding = 2) uniform Third { uint third; };
layout(location = 0) out uvec4 color;

void main() { color = uvec4(first, second, third, texelFetch(tags, ivec2(0), 0).r); }
