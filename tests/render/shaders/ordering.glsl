// What every stage of the ordering tests reads; ordering/model.cpp does the same sums. A stage defines SET and
// FIRST_STORAGE, so that no two stages share a binding. Without WIDE it has only what a merged draw can vary.
FENCELINE_CONSTANTS(uint salt; uint rounds; uint side; uint makes_counts;);

layout(set = SET, binding = 0) uniform Block { uvec4 block[16]; };
layout(set = SET, binding = 1) uniform usampler2DArray colors;
layout(set = SET, binding = 2) uniform sampler2DArray depths;
#ifdef WIDE
layout(set = 2, binding = FIRST_STORAGE) readonly buffer Source { uint source[]; };
layout(set = 2, binding = FIRST_STORAGE + 1, r32ui) readonly uniform uimage2DArray image;
#endif

uint stir(uint value, uint more) {
  value = (value ^ more) * 0x9e3779b1u + 1u;
  return value ^ (value >> 15);
}

// Every address depends on this, so a slow command reads and writes late, and a command that fails to wait overtakes it.
uint dawdle() {
  uint turn = constants.salt;
  for (uint done = 0u; done < constants.rounds; ++done) turn = stir(turn, done);
  return turn >> 8;
}

// Counts row by row, layer after layer, and wraps round.
ivec3 texel_at(uint index, ivec3 size) {
  uvec3 bounds = uvec3(size);
  return ivec3(uvec3(index, index / bounds.x, index / (bounds.x * bounds.y)) % bounds);
}

uint gather(uint turn, uint lane) {
  uint at = turn + lane;
  uint value = stir(turn, block[at / 4u % 16u][at % 4u]);
  int mip = int(turn % uint(textureQueryLevels(colors)));
  value = stir(value, texelFetch(colors, texel_at(at, textureSize(colors, mip)), mip).r);
  mip = int(turn % uint(textureQueryLevels(depths)));
  value = stir(value, uint(texelFetch(depths, texel_at(at, textureSize(depths, mip)), mip).r * 1024 + 0.5));
#ifdef WIDE
  value = stir(value, source[at % uint(source.length())]);
  value = stir(value, imageLoad(image, texel_at(at, imageSize(image))).r);
#endif
  return value;
}
