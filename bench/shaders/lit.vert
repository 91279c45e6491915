#version 450
#include "lit.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 place;
layout(location = 1) out vec3 facing;

void main() {
  place = (model * vec4(position * salt, 1)).xyz;
  facing = mat3(model) * normal;
  gl_Position = view_projection * vec4(place, 1);
}
