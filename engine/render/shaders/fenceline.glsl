// Every shader includes this, after its #version and #extension lines.
//
// FENCELINE_CONSTANTS(mat4 model; vec4 tint;) declares the block `constants`, laid out as std430, which each draw or
// dispatch fills. gl_VertexIndex, gl_InstanceIndex and their kin keep their meaning however the engine issues a draw.
// Set 3, the push constants and location 15 between stages belong to the engine.
#ifndef FENCELINE_GLSL
#define FENCELINE_GLSL

#ifdef FENCELINE_METAL

#define FENCELINE_CONSTANTS(members) layout(push_constant, std430) uniform FencelineConstants { members } constants

#else

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

// Each draw has a record in GPU memory: this header, then its constants. Merged draws cannot push anything, so their
// first-instance carries the record's offset.
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer FencelineHeader {
  uint vertex_bias;
  uint first_instance;
  uvec2 table_entries;  // 21 bits for each group
};
layout(push_constant) uniform FencelinePush {
  uvec2 address;
  uint merged;
} fenceline_push;

// fenceline_end tells reflection the size.
#define FENCELINE_CONSTANTS(members) \
  layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer FencelineConstants { members uint fenceline_end; }
#define constants FencelineConstants(fenceline_address(16))

// These are initialisers, and not statements of main, so that they run before the shader's own initialisers.
#if defined(FENCELINE_VERTEX)
layout(location = 15) flat out uint fenceline_passed_record;
uint fenceline_record = fenceline_passed_record = fenceline_push.merged != 0 ? gl_BaseInstance : 0;
#elif defined(FENCELINE_FRAGMENT)
layout(location = 15) flat in uint fenceline_record;
#else
const uint fenceline_record = 0;
#endif

uvec2 fenceline_address(uint offset) {
  uint carry;
  uint low = uaddCarry(fenceline_push.address.x, fenceline_record + offset, carry);
  return uvec2(low, fenceline_push.address.y + carry);
}
#define fenceline_header FencelineHeader(fenceline_address(0))

// Where each group starts in the texture table. The backend finds these by name.
uvec2 fenceline_entries = fenceline_header.table_entries;
uint fenceline_group0 = fenceline_entries.x & 0x1fffff;
uint fenceline_group1 = (fenceline_entries.x >> 21 | fenceline_entries.y << 11) & 0x1fffff;
uint fenceline_group2 = fenceline_entries.y >> 10;

#define gl_VertexIndex (gl_VertexIndex - int(fenceline_header.vertex_bias))
#define gl_BaseVertex (gl_BaseVertex - int(fenceline_header.vertex_bias))
#define gl_BaseInstance (gl_BaseInstance + int(fenceline_header.first_instance - fenceline_record))
#define gl_DrawID (fenceline_push.merged != 0 ? 0 : gl_DrawID)
#define gl_InstanceIndex (gl_InstanceIndex + int(fenceline_header.first_instance - fenceline_record))

#endif
#endif
