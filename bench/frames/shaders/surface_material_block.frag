#version 450
#define HAS_MATERIAL_BLOCK
#include "surface.glsl"
