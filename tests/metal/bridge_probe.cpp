#include "bridge_probe.h"

#include <src/cocoa.hpp>

#include "model.hpp"

namespace {

CA::MetalLayer* as_layer(void* layer) { return static_cast<CA::MetalLayer*>(layer); }

}  // namespace

void* probe_create_layer(uint32_t width, uint32_t height) {
  const fenceline::metal::AutoreleasePool pool;
  CA::MetalLayer* layer = CA::MetalLayer::layer();
  layer->setDrawableSize({static_cast<CGFloat>(width), static_cast<CGFloat>(height)});
  return layer->retain();
}

Shown probe_screen(void* layer) {
  const fenceline::model::Screen screen = fenceline::model::screen(as_layer(layer));
  uint64_t picture = 0;
  for (std::size_t i = 0; i < screen.pixels.size() / 2; ++i) picture = picture * 31 + (screen.pixels[i] & 0xffffff);
  return {screen.frames, screen.size.width, screen.size.height, picture};
}

void probe_withhold_drawable(void* layer) { fenceline::model::withhold_drawables(as_layer(layer), 1); }
int probe_references(void* layer) { return static_cast<int>(as_layer(layer)->retainCount()); }
void probe_release(void* layer) { as_layer(layer)->release(); }
