#include "swapchain.hpp"

#include <algorithm>
#include <fenceline/metal.hpp>

#include "formats.hpp"

namespace fenceline::metal {
namespace {

constexpr Format layer_format = Format::bgra8_srgb;
constexpr std::uint32_t drawable_count = 3;  // Core Animation allows 2 or 3, however many frames are in flight

class Surface final : public seam::Surface {
 public:
  Surface(Backend& backend, CA::MetalLayer* layer) : backend_(backend), layer_(NS::RetainPtr(layer)) {
    format = layer_format;
    layer->setDevice(backend.device.get());
    layer->setPixelFormat(pixel_format(format));
    layer->setFramebufferOnly(false);  // a backbuffer can be read back and copied to
    Property::set(layer, "setMaximumDrawableCount:", NS::UInteger{drawable_count});
  }

  ~Surface() override {
    const AutoreleasePool pool;
    layer_.reset();
  }

  Result<std::unique_ptr<seam::Swapchain>> create_swapchain(const SurfaceDesc& desc,
                                                            seam::Swapchain* /*old*/) override {
    if (desc.size.width == 0 || desc.size.height == 0) return nullptr;
    const AutoreleasePool pool;
    const std::uint32_t limit = backend_.info.limits.texture_size;
    const Extent size{std::min(desc.size.width, limit), std::min(desc.size.height, limit)};
    layer_->setDrawableSize({static_cast<CGFloat>(size.width), static_cast<CGFloat>(size.height)});
    Property::set(layer_.get(), "setDisplaySyncEnabled:", desc.present_mode != PresentMode::immediate);
    return std::make_unique<Swapchain>(backend_, layer_, size);
  }

 private:
  Backend& backend_;
  Ref<CA::MetalLayer> layer_;
};

}  // namespace

Swapchain::Swapchain(Backend& backend, const Ref<CA::MetalLayer>& layer, Extent extent)
    : backend_(backend), layer_(layer), image_(backend) {
  size = extent;
  image_count = drawable_count;
  image_.shape = {.usage = Usage::target, .format = layer_format, .size = size};
}

Swapchain::~Swapchain() {
  const AutoreleasePool pool;
  drawable_.reset();
  layer_.reset();
}

Result<seam::Acquired> Swapchain::acquire() {
  const AutoreleasePool pool;
  CA::MetalDrawable* drawable = layer_->nextDrawable();  // nil after a second
  if (drawable == nullptr) return seam::Acquired{};
  MTL::Texture* texture = drawable->texture();
  if (texture->width() != size.width || texture->height() != size.height) {
    return seam::Acquired{.fit = seam::Fit::out_of_date};  // someone else has resized the layer
  }
  if (!image_.take(NS::RetainPtr(texture)))
    return Error{ErrorCode::out_of_memory, "Metal has no memory for a texture view"};
  drawable_ = NS::RetainPtr(drawable);
  return seam::Acquired{.image = &image_};
}

Result<seam::Fit> Swapchain::present() {
  const AutoreleasePool pool;
  auto commands = backend_.timeline.open();
  FENCELINE_TRY(commands);
  (*commands)->presentDrawable(drawable_.get());
  backend_.timeline.commit(*commands);
  drawable_.reset();  // the layer reuses a drawable only once nobody holds it
  return seam::Fit::good;
}

Result<fenceline::Surface> create_surface(Device& device, CA::MetalLayer* layer, const SurfaceDesc& desc, Where where) {
  if (layer == nullptr)
    return Error{ErrorCode::unavailable, "metal::create_surface needs a CAMetalLayer, and got null"};
  const auto backend = backend_of(device);
  FENCELINE_TRY(backend);
  const AutoreleasePool pool;
  return seam::Access::create_surface(device, std::make_unique<Surface>(**backend, layer), desc, where);
}

CA::MetalLayer* add_layer(void* view) {
  const AutoreleasePool pool;
  CA::MetalLayer* layer = CA::MetalLayer::layer();
  // In this order, AppKit leaves the layer's contents to us.
  Property::set(view, "setLayer:", layer);
  Property::set(view, "setWantsLayer:", true);
  return layer;
}

}  // namespace fenceline::metal
