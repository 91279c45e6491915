#version 460
#include <fenceline.glsl>
#define SET 1
#define FIRST_STORAGE 2
#include "ordering.glsl"

#if defined(TO_BUFFER)
layout(set = 3, binding = 0) buffer Sink { uint sink[]; };
#elif defined(TO_IMAGE)
layout(set = 3, binding = 0, r32ui) writeonly uniform uimage2DArray sink;
#endif
layout(location = 0) flat in uvec2 pixel_and_value;
layout(location = 0) out uvec4 color;

void main() {
  uint turn = dawdle();
  uint value = stir(gather(turn, pixel_and_value.x), pixel_and_value.y);
  color = uvec4(value);
  // Fragments run in any order, so they add, or else all store the same.
#if defined(TO_BUFFER)
  atomicAdd(sink[(turn + pixel_and_value.x) % uint(sink.length())], value);
#elif defined(TO_IMAGE)
  imageStore(sink, texel_at(turn + pixel_and_value.x, imageSize(sink)), uvec4(turn));
#endif
}
