// A convenience, which no shader needs: FENCELINE_CONSTANTS(mat4 model; vec4 tint;) declares the push constants as the
// block `constants`, laid out as std430. The engine checks that stages which both use it declare the same members.
#ifndef FENCELINE_CONSTANTS
#define FENCELINE_CONSTANTS(members) layout(push_constant, std430) uniform FencelineConstants { members } constants
#endif
