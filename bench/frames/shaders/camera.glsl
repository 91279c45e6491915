VIEW_BLOCK(0) Camera {
  mat4 view_projection;
  vec3 eye;
  float ambient;
};
