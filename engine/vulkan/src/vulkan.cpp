// The public functions of <fenceline/vulkan.hpp>.
#include "backend.hpp"
#include "buffer.hpp"
#include "command_list.hpp"
#include "surface.hpp"

namespace fenceline::vulkan {
namespace {

Error foreign_device() { return {ErrorCode::misuse, "the device was not made by fenceline::vulkan::create_device"}; }

Result<Context*> context_of(const Device& device) {
  if (const auto* backend = dynamic_cast<Backend*>(&seam::Access::backend(device))) return &backend->context();
  return foreign_device();
}

}  // namespace

Result<std::unique_ptr<seam::Backend>> create_backend(const DeviceDesc& desc, const Options& options) {
  auto context = open_context(desc, options);
  FENCELINE_TRY(context);
  return Backend::create(std::move(*context));
}

Result<Device> create_device(const DeviceDesc& desc, const Options& options) {
  auto backend = create_backend(desc, options);
  FENCELINE_TRY(backend);
  return seam::Access::create_device(std::move(*backend), desc);
}

Result<fenceline::Surface> create_surface(Device& device, const SurfaceMaker& make, const SurfaceDesc& desc,
                                          Where where) {
  const auto context = context_of(device);
  FENCELINE_TRY(context);
  auto window = Surface::create(**context, make);
  FENCELINE_TRY(window);
  return seam::Access::create_surface(device, std::move(*window), desc, where);
}

NativeDevice native(const Device& device) {
  const auto found = context_of(device);
  if (!found) return {};
  const Context& context = **found;
  const NativeQueue& queue = context.queues[seam::graphics_queue];
  return {context.instance, context.physical_device, context.device, queue.handle, queue.family};
}

Result<NativeBuffer> native(const Device& device, BufferHandle buffer, Where where) {
  FENCELINE_TRY(context_of(device));
  const auto at = seam::Access::native(device, buffer, where);
  FENCELINE_TRY(at);
  return NativeBuffer{native(*at).handle, at->offset};
}

Result<NativeTexture> native(const Device& device, TextureHandle texture, Where where) {
  FENCELINE_TRY(context_of(device));
  const auto found = seam::Access::native(device, texture, where);
  FENCELINE_TRY(found);
  return NativeTexture{native(*found).image, native(*found).usual_view, native(*found).resting_layout};
}

Result<VkCommandBuffer> native(Commands& commands, Where where) {
  const auto list = seam::Access::native(commands, where);
  FENCELINE_TRY(list);
  if (auto* own = dynamic_cast<CommandList*>(*list)) return own->lend();
  return foreign_device();
}

}  // namespace fenceline::vulkan
