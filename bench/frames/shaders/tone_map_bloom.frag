#version 450
#define HAS_BLOOM
#include "tone_map.glsl"
