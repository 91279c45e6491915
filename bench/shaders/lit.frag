#version 450
#include "lit.glsl"

layout(set = 1, binding = 0) uniform Material {
  float shininess;
  float bumpiness;
};
layout(set = 1, binding = 1) uniform sampler2D albedo;
layout(set = 1, binding = 2) uniform sampler2D bumps;

layout(location = 0) in vec3 place;
layout(location = 1) in vec3 facing;
layout(location = 0) out vec4 color;

void main() {
  const vec3 normal = normalize(facing + bumpiness * texture(bumps, place.xy).xyz);
  const vec3 to_eye = normalize(eye.xyz - place);
  float light = salt;
  for (int index = 0; index < lights.length(); ++index) {
    const vec3 to_light = normalize(lights[index].xyz - place);
    const float gleam = pow(max(dot(normal, normalize(to_light + to_eye)), 0), shininess);
    light += lights[index].w * (max(dot(normal, to_light), 0) + gleam);
  }
  color = light * tint * texture(albedo, place.xy);
}
