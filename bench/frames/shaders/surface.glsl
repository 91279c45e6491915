// Shading so cheap that a frame of small draws is bound by the CPU.
#include "material.glsl"

layout(location = 0) out vec4 color;

void main() { color = vec4(albedo_here() * (ambient + tint.a * abs(normal_here().z)), gloss_here()); }
