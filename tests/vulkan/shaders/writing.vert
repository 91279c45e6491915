#version 450

layout(binding = 0) buffer Log { uint entries[]; };
layout(binding = 1) buffer Unmarked { vec4 position; };

void note(uint value) { entries[gl_VertexIndex] = value; }

void main() {
#ifndef ONLY_READS
  note(1);
#endif
  gl_Position = position;
}
