#version 460
#include <fenceline.glsl>

#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12)
#define DECLARE(n) \
  layout(set = 0, binding = n) buffer Source##n { uint source##n; }; \
  layout(set = 1, binding = n) buffer Target##n { uint target##n; };
#define COPY(n) target##n = source##n;

EACH(DECLARE)

void main() { EACH(COPY) }
