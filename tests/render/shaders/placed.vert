#version 450

layout(push_constant) uniform Object { mat4 model; vec4 bend; };
layout(set = 0, binding = 0) uniform Camera { mat4 view; };
layout(set = 1, binding = 1) uniform Material { vec4 tint; float swell; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec4 wide;

void main() {
  vec3 bent = position * swell + bend.xyz * dot(position, bend.xyz) / (1.3 + bend.w);
  gl_Position = view * model * vec4(bent, 1);
  wide = tint;
}
