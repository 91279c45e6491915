#version 460
#include <fenceline.glsl>

layout(set = 0, binding = 0) uniform usampler2D tags;
layout(set = 1, binding = 0) uniform Seal { uint seal; };
layout(location = 0) flat in uvec4 seen;
layout(location = 0) out uvec4 color;

// The same as tagged.frag, as long as the uniform buffer is intact.
void main() { color = uvec4(seen.x, texelFetch(tags, ivec2(0), 0).r, seen.z + (seal ^ 0x5ea1u), seen.w); }
