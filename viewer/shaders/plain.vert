#version 460
#define NO_MAPS
#include "mesh.glsl"
