#include "backend.hpp"

#include <cstdlib>
#include <fenceline/metal.hpp>

#include "adapter.hpp"
#include "command_list.hpp"
#include "swapchain.hpp"

namespace fenceline::metal {

namespace {

Error foreign_device() { return {ErrorCode::misuse, "the device was not made by fenceline::metal::create_device"}; }

}  // namespace

Result<Backend*> backend_of(const Device& device) {
  if (auto* backend = dynamic_cast<Backend*>(&seam::Access::backend(device))) return backend;
  return foreign_device();
}

Backend::Backend(const Ref<MTL::Device>& adapter, const DeviceDesc& desc)
    : device(adapter),
      debug_names(desc.validate),
      byte_texture(create_byte_texture(*adapter.get())),
      zeros(create_zeros(*adapter.get())),
      timeline(*adapter.get()) {
  info = describe_adapter(*device.get(), desc);
}

Result<> Backend::submit(const seam::Submission& submission) {
  const AutoreleasePool pool;
  FENCELINE_TRY(timeline.completed());
  for (seam::CommandList* list : submission.lists) static_cast<CommandList*>(list)->commit();
  // The layer may drop a drawable's texture at any resize, and no command buffer holds it.
  const auto* swapchain = static_cast<Swapchain*>(submission.swapchain);
  timeline.signal(submission.value, swapchain != nullptr ? swapchain->image() : Ref<MTL::Texture>());
  return {};
}

Result<std::uint64_t> Backend::completed(seam::Queue queue) {
  if (queue != seam::graphics_queue) return std::uint64_t{0};
  return timeline.completed();
}

Result<> Backend::wait(seam::Queue /*queue*/, std::uint64_t value) { return timeline.wait(value); }

bool Backend::fits_budget(std::uint64_t bytes) const {
  return device->currentAllocatedSize() + bytes <= device->recommendedMaxWorkingSetSize();
}

std::vector<HeapReport> Backend::heaps() {
  return {{.used = device->currentAllocatedSize(),
           .budget = device->recommendedMaxWorkingSetSize(),
           .reserved = reserved_bytes,
           .device_local = true}};
}

std::string Backend::allocator_json() {
  return R"({"currentAllocatedSize": )" + std::to_string(device->currentAllocatedSize()) +
         R"(, "recommendedMaxWorkingSetSize": )" + std::to_string(device->recommendedMaxWorkingSetSize()) +
         R"(, "hasUnifiedMemory": )" + (device->hasUnifiedMemory() ? "true}" : "false}");
}

Error out_of_memory(std::uint64_t bytes) {
  return {ErrorCode::out_of_memory, "Metal's working set has no room for " + std::to_string(bytes) + " more bytes"};
}

Result<std::unique_ptr<seam::Backend>> create_backend(const DeviceDesc& desc, const Options& options) {
  // Metal has no call for this, and reads the variable as it makes its first device.
  if (desc.validate) setenv("MTL_DEBUG_LAYER", "1", 0);

  const AutoreleasePool pool;
  const auto adapter = options.adopt != nullptr ? NS::RetainPtr(options.adopt) : choose_adapter(desc.adapter);
  FENCELINE_TRY(adapter);
  auto backend = std::make_unique<Backend>(*adapter, desc);
  if (backend->timeline.queue() == nullptr || !backend->byte_texture || !backend->zeros) {
    return Error{ErrorCode::out_of_memory, "Metal has too little memory to open " + backend->info.adapter.name};
  }
  return backend;
}

Result<Device> create_device(const DeviceDesc& desc, const Options& options) {
  auto backend = create_backend(desc, options);
  FENCELINE_TRY(backend);
  return seam::Access::create_device(std::move(*backend), desc);
}

NativeDevice native(const Device& device) {
  const auto backend = backend_of(device);
  return backend ? NativeDevice{(*backend)->device.get(), (*backend)->timeline.queue()} : NativeDevice{};
}

Result<NativeBuffer> native(const Device& device, BufferHandle buffer, Where where) {
  FENCELINE_TRY(backend_of(device));
  const auto at = seam::Access::native(device, buffer, where);
  FENCELINE_TRY(at);
  return NativeBuffer{to_metal(at->buffer), at->offset};
}

Result<MTL::Texture*> native(const Device& device, TextureHandle texture, Where where) {
  FENCELINE_TRY(backend_of(device));
  const auto found = seam::Access::native(device, texture, where);
  FENCELINE_TRY(found);
  return to_metal(*found);
}

Result<MTL::CommandBuffer*> native(Commands& commands, Where where) {
  const auto list = seam::Access::native(commands, where);
  FENCELINE_TRY(list);
  if (auto* own = dynamic_cast<CommandList*>(*list)) return own->native();
  return foreign_device();
}

}  // namespace fenceline::metal
