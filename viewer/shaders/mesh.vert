#version 460
#include "mesh.glsl"
