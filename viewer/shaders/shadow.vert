#version 460
#include "view.glsl"

layout(location = 0) in vec3 position;

void main() { gl_Position = view.clip_from_world * vec4(vec4(position, 1) * instances[gl_InstanceIndex], 1); }
