// The model's layer, for a test in C.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct Shown {
  int frames;
  uint32_t width;
  uint32_t height;
  uint64_t picture;  ///< a hash of the top half, which has no progress bar; 0 for black
};

void* probe_create_layer(uint32_t width, uint32_t height);
struct Shown probe_screen(void* layer);
void probe_withhold_drawable(void* layer);
int probe_references(void* layer);
void probe_release(void* layer);

#ifdef __cplusplus
}
#endif
