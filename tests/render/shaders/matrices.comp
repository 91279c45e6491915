#version 460
#include <fenceline.glsl>

layout(local_size_x = 1) in;
// In std140 each column, or row, starts at a multiple of 16 bytes.
layout(set = 0, binding = 0) uniform Square { mat3 square; };               // ends at byte 44
layout(set = 0, binding = 1, row_major) uniform Rows { mat2x4 by_rows; };   // 56
layout(set = 0, binding = 2) uniform Several { mat2 several[2]; };          // 56
layout(set = 0, binding = 3) buffer Sum { float sum; };

void main() { sum = square[2][2] + by_rows[1][3] + several[1][1][1]; }
