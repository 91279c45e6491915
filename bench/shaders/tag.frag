#version 460
#if defined(SDL)
#define TEXTURE_SET 2
#elif defined(RAW)
#define TEXTURE_SET 0
#else
#include <fenceline.glsl>
#define TEXTURE_SET 0
#endif

layout(set = TEXTURE_SET, binding = 0) uniform sampler2D picture;
layout(location = 0) flat in uvec2 tags;
layout(location = 0) out uvec4 seen;

void main() { seen = uvec4(packUnorm4x8(texelFetch(picture, ivec2(0), 0)), tags, 1); }
