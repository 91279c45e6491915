#version 460
#include <fenceline.glsl>

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 1, binding = 0, rgba8) writeonly uniform image2D target;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  imageStore(target, at, vec4(1 - texelFetch(source, at, 0).rgb, 1));
}
