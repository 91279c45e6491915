#version 460
#include <fenceline.glsl>
#define SET 0
#define FIRST_STORAGE 0
#define WIDE
#include "ordering.glsl"

layout(local_size_x = 64) in;
#ifdef TO_IMAGE
layout(set = 3, binding = 0, r32ui) uniform uimage2DArray sink;
#else
layout(set = 3, binding = 0) buffer Sink { uint sink[]; };
#endif

// The old value goes into the new, so that an earlier fault still shows at the end.
uint next(uint old, uint turn, uint lane) {
  uint value = stir(stir(gather(turn, lane), old), gl_NumWorkGroups.x + 8u * gl_NumWorkGroups.y + 64u * gl_NumWorkGroups.z);
  return constants.makes_counts != 0u ? value % 4u + 1u : value;
}

void main() {
  if (gl_WorkGroupID != uvec3(0)) return;
  uint turn = dawdle();
#ifdef TO_IMAGE
  ivec3 size = imageSize(sink);
  for (uint lane = gl_LocalInvocationIndex; lane < uint(size.x * size.y * size.z); lane += 64u) {
    ivec3 texel = texel_at(lane, size);
    imageStore(sink, texel, uvec4(next(imageLoad(sink, texel).r, turn, lane)));
  }
#else
  for (uint lane = gl_LocalInvocationIndex; lane < uint(sink.length()); lane += 64u) sink[lane] = next(sink[lane], turn, lane);
#endif
}
