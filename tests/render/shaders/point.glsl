// Each vertex of each instance lights one pixel of 64 x 64, and writes what it saw; Point in helpers.hpp.
FENCELINE_CONSTANTS(int pixel; int instance_step; uint tag;);

layout(location = 0) flat out uvec4 seen;

// A global, because its initialiser too must mean the same in a merged draw.
int pixel = constants.pixel + gl_VertexIndex + constants.instance_step * gl_InstanceIndex;

void light_pixel(uint value) {
  gl_Position = vec4((vec2(pixel % 64, pixel / 64) + 0.5) / vec2(32, -32) + vec2(-1, 1), 0, 1);
  gl_PointSize = 1;
  seen = uvec4(value, gl_VertexIndex, gl_InstanceIndex, constants.tag);
}
