#version 450

layout(constant_id = 1) const int count = 2;
layout(constant_id = 2) const float scale = 1;
layout(constant_id = 3) const bool doubled = false;
layout(constant_id = 4) const uint bias = 0;
layout(local_size_x_id = 7) in;
layout(binding = 0) uniform Source { vec4 source[count + 1]; };
layout(binding = 1) buffer Target { float target[]; };

void main() { target[gl_GlobalInvocationID.x] = source[count].x * scale * (doubled ? 2 : 1) + bias; }
