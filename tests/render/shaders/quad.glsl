// The constants of every test that draws a quad; Quad in helpers.hpp.
FENCELINE_CONSTANTS(vec4 corners; vec4 color; float depth; float lod;);
