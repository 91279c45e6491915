#version 450
#include "material.glsl"

layout(location = 0) out vec4 color;

void main() {
  const vec3 albedo = albedo_here();
  const vec3 normal = normal_here();
  const float gloss = gloss_here();
  const vec3 to_eye = normalize(eye - place);
  vec3 sum = ambient * albedo;
  for (int index = 0; index < 3; ++index) {
    const vec3 to_light = normalize(lights[index].xyz - place);
    const float gleam = gloss * pow(max(dot(normal, normalize(to_light + to_eye)), 0), 32);
    sum += lights[index].w * (albedo * max(dot(normal, to_light), 0) + gleam);
  }
  color = vec4(sum, 1);
}
