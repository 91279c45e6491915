#version 450

// Change this and save it while hot_reload runs.

layout(push_constant) uniform Time { float seconds; };
layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

void main() { color = vec4(0.5 + 0.5 * cos(length(position) * 20 - seconds * 3 + vec3(0, 2, 4)), 1); }
