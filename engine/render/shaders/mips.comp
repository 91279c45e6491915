// Makes a box of one mip from a box of the mip before it. Both are tightly packed texels in one buffer, so one shader
// serves every format, usage and type of texture. Each invocation writes one word. See mip_filter.hpp.
#version 460
#include <fenceline.glsl>

layout(local_size_x = 64) in;
layout(set = 0, binding = 0) buffer Work { uint words[]; };

// MipStep in mip_filter.cpp. The fourth part of a `start` is the box's first word, and of a `size` its count of words.
FENCELINE_CONSTANTS(uvec4 source_mip; uvec4 source_start; uvec4 source_size;
                    uvec4 target_mip; uvec4 target_start; uvec4 target_size;
                    uint encoding; uint texel_bits;);

// Encoding in mip_filter.cpp.
const uint unorm8 = 0, snorm8 = 1, srgb8 = 2, unorm16 = 3, snorm16 = 4, float16 = 5, float32 = 6, rgb10a2 = 7;

vec3 to_linear(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
vec3 to_srgb(vec3 c) { return mix(1.055 * pow(c, vec3(1 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))); }

// The floats of rg11b10 are halves without a sign, and with `cut` bits fewer.
float from_small_float(uint bits, uint cut) { return unpackHalf2x16(bits << cut & 0x7fff).x; }
uint to_small_float(float value, uint cut) {
  uint bits = packHalf2x16(vec2(value, 0)) & 0x7fff;
  return (bits < 0x7c00 ? min(bits + (1u << cut - 1), 0x7bff) : bits) >> cut;
}

vec4 decode(uint encoding, uint word) {
  if (encoding == unorm8) return unpackUnorm4x8(word);
  if (encoding == snorm8) return unpackSnorm4x8(word);
  if (encoding == srgb8) return vec4(to_linear(unpackUnorm4x8(word).rgb), unpackUnorm4x8(word).a);
  if (encoding == unorm16) return vec4(unpackUnorm2x16(word), 0, 0);
  if (encoding == snorm16) return vec4(unpackSnorm2x16(word), 0, 0);
  if (encoding == float16) return vec4(unpackHalf2x16(word), 0, 0);
  if (encoding == float32) return vec4(uintBitsToFloat(word), 0, 0, 0);
  if (encoding == rgb10a2) return vec4(uvec4(word, word >> 10, word >> 20, word >> 30) & 1023);
  return vec4(from_small_float(word, 4), from_small_float(word >> 11, 4), from_small_float(word >> 22, 5), 0);
}

uint encode(uint encoding, vec4 value) {
  if (encoding == unorm8) return packUnorm4x8(value);
  if (encoding == snorm8) return packSnorm4x8(value);
  if (encoding == srgb8) return packUnorm4x8(vec4(to_srgb(value.rgb), value.a));
  if (encoding == unorm16) return packUnorm2x16(value.xy);
  if (encoding == snorm16) return packSnorm2x16(value.xy);
  if (encoding == float16) return packHalf2x16(value.xy);
  if (encoding == float32) return floatBitsToUint(value.x);
  if (encoding == rgb10a2) {
    uvec4 whole = uvec4(roundEven(value));
    return whole.r | whole.g << 10 | whole.b << 20 | whole.a << 30;
  }
  return to_small_float(value.r, 4) | to_small_float(value.g, 4) << 11 | to_small_float(value.b, 5) << 22;
}

// The mean of one word of the source texels that a target texel covers, each weighted by how much of it is covered.
uint filtered(uint texel, uint word_of_texel) {
  uvec3 source_mip = constants.source_mip.xyz, target_mip = constants.target_mip.xyz;
  uvec3 source_size = constants.source_size.xyz, target_size = constants.target_size.xyz;
  uvec4 source_start = constants.source_start;
  uint encoding = constants.encoding, texel_bits = constants.texel_bits;
  uvec3 at = constants.target_start.xyz +
             uvec3(texel % target_size.x, texel / target_size.x % target_size.y, texel / (target_size.x * target_size.y));

  // In units where a source texel is target_mip long, and a target texel source_mip, every edge is a whole number.
  uvec3 begin = at * source_mip, end = begin + source_mip;
  uvec3 first = begin / target_mip, last = (end - 1) / target_mip;
  vec4 mean = vec4(0);
  for (uint z = first.z; z <= last.z; ++z) {
    for (uint y = first.y; y <= last.y; ++y) {
      for (uint x = first.x; x <= last.x; ++x) {
        uvec3 edge = uvec3(x, y, z) * target_mip;
        vec3 share = vec3(min(edge + target_mip, end) - max(edge, begin)) / vec3(source_mip);
        uvec3 in_box = uvec3(x, y, z) - source_start.xyz;
        uint bit = ((in_box.z * source_size.y + in_box.y) * source_size.x + in_box.x) * texel_bits;
        mean += share.x * share.y * share.z * decode(encoding, words[source_start.w + bit / 32 + word_of_texel] >> bit % 32);
      }
    }
  }
  return encode(encoding, mean);
}

void main() {
  uint word = gl_GlobalInvocationID.x, texel_bits = constants.texel_bits;
  if (word >= constants.target_size.w) return;
  uint texel_count = constants.target_size.x * constants.target_size.y * constants.target_size.z;
  uint result = 0;
  for (uint bit = 0; bit < 32; bit += texel_bits) {
    uint texel = (word * 32 + bit) / texel_bits;
    if (texel >= texel_count) break;
    uint bits = filtered(texel, word * 32 % texel_bits / 32);
    result |= (bits & ~0u >> 32 - min(texel_bits, 32)) << bit;
  }
  words[constants.target_start.w + word] = result;
}
