// Carries out one small buffer copy in each workgroup. See scatter.hpp.
#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint words[]; };
struct Copy {
  Words source;
  Words target;
  uint word_count;
};
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Copies { Copy copies[]; };
layout(push_constant) uniform Push { Copies table; };

void main() {
  Copy copy = table.copies[gl_WorkGroupID.x];
  for (uint word = gl_LocalInvocationIndex; word < copy.word_count; word += gl_WorkGroupSize.x) {
    copy.target.words[word] = copy.source.words[word];
  }
}
