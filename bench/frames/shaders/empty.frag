#version 450

// SDL has no pipeline without a fragment shader.
void main() {}
