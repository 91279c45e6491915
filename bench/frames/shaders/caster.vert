#version 450
#include "object.glsl"

layout(location = 0) in vec3 position;

void main() { gl_Position = view_projection * (model * vec4(position, 1)); }
