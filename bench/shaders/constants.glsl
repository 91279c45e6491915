// The 64 bytes of each draw, as each subject delivers them.
#define MEMBERS uint pixel; uint tag; uvec4 rest[3];
#if defined(SDL)
layout(set = 1, binding = 0) uniform Constants { MEMBERS } constants;
#define Y_SIGN -1
#elif defined(RAW)
layout(push_constant) uniform Constants { MEMBERS } constants;
#define Y_SIGN 1
#else
#include <fenceline.glsl>
FENCELINE_CONSTANTS(MEMBERS);
#define Y_SIGN -1
#endif
