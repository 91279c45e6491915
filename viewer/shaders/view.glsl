// Group 0, which every pass has. It matches ViewUniform in render/scene_renderer.cpp.
#include <fenceline.glsl>

layout(set = 0, binding = 0, std140) uniform View {
  mat4 clip_from_world;
  mat4 shadow_from_world;  // to the shadow map's texture coordinates and depth
  mat4 ray_from_clip;      // from (x, y, 1, 0) to a direction in the world
  vec4 eye;                // w: the side of a shadow texel in the world
  vec4 sun;                // the direction towards it
  vec4 ground;             // the middle of the scene's underside; w: the scene's radius
  vec4 background;         // w: 1 if it replaces the sky
} view;

// The rows of each instance's transform.
layout(set = 0, binding = 1, std430) readonly buffer Instances { mat3x4 instances[]; };
