#version 450
#define INSTANCED
#include "mesh.glsl"
