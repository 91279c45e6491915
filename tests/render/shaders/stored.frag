#version 460

layout(set = 0, binding = 0) uniform usampler2D tags;
layout(set = 1, binding = 0) readonly buffer Stored {
  uint chosen;
  uvec2 pairs[];
};
layout(set = 1, binding = 1) uniform Extra { uint extra; };
layout(location = 0) out uvec4 color;

void main() {
  uint value = pairs.length() > 0 ? pairs[chosen].y : 0;
  color = uvec4(value, pairs.length(), extra, texelFetch(tags, ivec2(0), 0).r);
}
