#version 450
#define HAS_DRAW_BLOCK
#include "surface.glsl"
