#version 450

layout(binding = 0) buffer Numbers { double number; };

void main() { number *= 2; }
