// CAMetalLayer, with its small pool of textures, and the messages that metal-cpp has no member for.
#include <algorithm>

#include "commands.hpp"

namespace fenceline::model {
namespace {

struct Layer : CA::MetalLayer {
  Ref<MTL::Device> device;
  MTL::PixelFormat format = MTL::PixelFormatBGRA8Unorm;
  bool framebuffer_only = true;
  Extent size{};
  UInteger drawable_count = 3;
  int withheld = 0;
  std::vector<std::pair<Ref<MTL::Texture>, std::weak_ptr<void>>> textures;  // each with the lease of its drawable

  std::mutex screen_mutex;
  Screen screen;
};

struct Drawable : CA::MetalDrawable {
  Ref<Layer> layer;
  Ref<MTL::Texture> image;
  std::shared_ptr<void> lease = std::make_shared<int>();
  bool presented = false;
};

bool add_texture(Layer& layer) {
  const auto descriptor = NS::TransferPtr(MTL::TextureDescriptor::alloc()->init());
  descriptor->setPixelFormat(layer.format);
  descriptor->setWidth(layer.size.width);
  descriptor->setHeight(layer.size.height);
  descriptor->setUsage(MTL::TextureUsageRenderTarget | MTL::TextureUsageShaderRead);
  const auto texture = NS::TransferPtr(layer.device->newTexture(descriptor.get()));
  if (!texture) return false;
  live<Texture>(texture.get()).framebuffer_only = layer.framebuffer_only;
  layer.textures.emplace_back(texture, std::weak_ptr<void>());
  return true;
}

void show(Run& run, Drawable& drawable) {
  auto& texture = live<Texture>(drawable.image.get());
  const Extent size = texture.size();
  const std::shared_ptr buffer = must(texture.allocation.device->vulkan->create_buffer(
      {.memory = seam::Memory::readback, .size = packed_bytes(texture.vulkan()->shape)}));
  const seam::TexelCopy copy{{buffer.get(), 0}, texture.vulkan(), {.size = size}};
  run.announce(texture);
  run.list().copy({.read = {&copy.texture, 1}, .from_textures = {&copy, 1}});
  run.afterwards.emplace_back([=, &layer = *drawable.layer.get()] {
    const std::scoped_lock lock(layer.screen_mutex);
    const auto* pixels = reinterpret_cast<const std::uint32_t*>(buffer->mapped);
    ++layer.screen.frames;
    layer.screen.size = size;
    layer.screen.pixels.assign(pixels, pixels + std::size_t{size.width} * size.height);
  });
}

template <class Receiver>
Receiver& receiver(NS::Object* object, std::string_view selector, std::string_view known) {
  auto* found = dynamic_cast<Receiver*>(&live<NS::Object>(object));
  require(found != nullptr && selector == known, "unrecognised selector ", selector);
  return *found;
}

}  // namespace

Screen screen(CA::MetalLayer* layer) {
  while (wait_for_gpu()) continue;
  const std::scoped_lock lock(live<Layer>(layer).screen_mutex);
  return live<Layer>(layer).screen;
}

void withhold_drawables(CA::MetalLayer* layer, int count) { live<Layer>(layer).withheld = count; }

}  // namespace fenceline::model

namespace model = fenceline::model;
using model::live;
using model::require;

void NS::Object::receive(SEL selector, bool value) {
  if (auto* view = dynamic_cast<model::View*>(this)) {
    // A view that wants a layer before it has one makes its own.
    model::receiver<model::View>(this, selector, "setWantsLayer:").hosts_layer = value && view->layer;
    return;
  }
  auto& layer = model::receiver<model::Layer>(this, selector, "setDisplaySyncEnabled:");
  const std::scoped_lock lock(layer.screen_mutex);
  layer.screen.display_sync = value;
}

void NS::Object::receive(SEL selector, UInteger value) {
  require(value == 2 || value == 3, "limit: maximumDrawableCount is 2 or 3");
  model::receiver<model::Layer>(this, selector, "setMaximumDrawableCount:").drawable_count = value;
}

void NS::Object::receive(SEL selector, Object* value) {
  model::receiver<model::View>(this, selector, "setLayer:").layer = RetainPtr(value);
}

// Even a command buffer with unretained references holds the drawable that it presents.
void MTL::CommandBuffer::presentDrawable(const Drawable* drawable) {
  auto& commands = live<model::CommandBuffer>(this);
  auto& inner = live<model::Drawable>(drawable);
  commands.require_idle("presentDrawable");
  require(!std::exchange(inner.presented, true), "a drawable was presented twice");
  commands.retained.push_back(NS::RetainPtr<NS::Object>(&inner));
  commands.steps.emplace_back([&inner](model::Run& run) { show(run, inner); });
}

namespace CA {

MTL::Texture* MetalDrawable::texture() const {
  const auto& drawable = live<model::Drawable>(this);
  require(!drawable.presented, "a drawable's texture was asked for after it was presented");
  return drawable.image.get();
}

MetalLayer* MetalLayer::layer() { return model::autoreleased(new model::Layer); }

void MetalLayer::setDevice(MTL::Device* device) {
  live<model::Layer>(this).textures.clear();
  live<model::Layer>(this).device = NS::RetainPtr(device);
}

void MetalLayer::setFramebufferOnly(bool only) { live<model::Layer>(this).framebuffer_only = only; }

void MetalLayer::setPixelFormat(MTL::PixelFormat format) {
  require(format == MTL::PixelFormatBGRA8Unorm || format == MTL::PixelFormatBGRA8Unorm_sRGB,
          "the model's layers are BGRA8");
  live<model::Layer>(this).format = format;
}

CGSize MetalLayer::drawableSize() const {
  const fenceline::Extent size = live<model::Layer>(this).size;
  return {static_cast<CGFloat>(size.width), static_cast<CGFloat>(size.height)};
}

void MetalLayer::setDrawableSize(CGSize size) {
  require(size.width >= 1 && size.height >= 1, "a layer's drawable size cannot be empty");
  auto& layer = live<model::Layer>(this);
  const fenceline::Extent extent{static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
  if (std::exchange(layer.size, extent) != extent) layer.textures.clear();
}

// Where Core Animation would wait a second and give up, this gives up at once.
MetalDrawable* MetalLayer::nextDrawable() {
  auto& layer = live<model::Layer>(this);
  model::require_pool("nextDrawable");
  if (!layer.device || layer.size.width == 0) return nullptr;
  if (layer.withheld > 0) {
    --layer.withheld;
    return nullptr;
  }
  for (bool may_come = true; true; may_come = model::wait_for_gpu()) {
    if (layer.textures.size() < layer.drawable_count && !add_texture(layer)) return nullptr;
    const auto free = std::ranges::find_if(layer.textures, [](const auto& entry) { return entry.second.expired(); });
    if (free != layer.textures.end()) {
      auto* drawable = model::autoreleased(new model::Drawable);
      drawable->layer = NS::RetainPtr(&layer);
      drawable->image = free->first;
      free->second = drawable->lease;
      return drawable;
    }
    if (!may_come) return nullptr;
  }
}

}  // namespace CA
