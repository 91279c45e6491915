// The Metal backend. It needs macOS 14 and a GPU of the Mac2 family, which includes all Apple silicon. You need
// metal-cpp only to use the native objects. Thread safety: as the Device members that these functions stand beside.
#pragma once

#include <fenceline/render.hpp>
#include <memory>
#include <vector>

namespace MTL {
class Buffer;
class CommandBuffer;
class CommandQueue;
class Device;
class Texture;
}  // namespace MTL

namespace CA {
class MetalLayer;
}

namespace fenceline::seam {
class Backend;
}

namespace fenceline::metal {

/// The native objects of a device. The engine owns them: retain what you keep.
struct NativeDevice {
  MTL::Device* device = nullptr;
  MTL::CommandQueue* queue = nullptr;
};

/// What only Metal lets you choose.
struct Options {
  /// If given, the engine retains and uses this device, with a queue of its own.
  MTL::Device* adopt = nullptr;
};

/// The adapters that the engine can use, best first.
Result<std::vector<AdapterInfo>> list_adapters();

/// Opens a device. It needs no window. DeviceDesc::validate works only if nothing in the process has used Metal yet.
Result<Device> create_device(const DeviceDesc& desc = {}, const Options& options = {});
/// Opens the backend alone, to wrap it or to drive it at the seam.
Result<std::unique_ptr<seam::Backend>> create_backend(const DeviceDesc& desc = {}, const Options& options = {});

/// Makes a surface for a CAMetalLayer, which it retains. The engine sets the layer's device, format and drawable size.
Result<Surface> create_surface(Device& device, CA::MetalLayer* layer, const SurfaceDesc& desc,
                               Where where = Where::current());
/// Gives an NSView, such as glfwGetCocoaView's, a new layer, which the view owns. Call it on the main thread.
[[nodiscard]] CA::MetalLayer* add_layer(void* view);

/// A buffer's place in a MTL::Buffer, which other buffers may share. A resize moves it.
struct NativeBuffer {
  MTL::Buffer* buffer = nullptr;
  std::uint64_t offset = 0;
};

/// The native objects behind a device.
[[nodiscard]] NativeDevice native(const Device& device);
/// The native object behind a resource. Ask for it after opening the recording that will use it.
Result<NativeBuffer> native(const Device& device, BufferHandle buffer, Where where = Where::current());
Result<MTL::Texture*> native(const Device& device, TextureHandle texture, Where where = Where::current());
/// The command buffer of a recording, between its passes. End your encoders before the next pass. It retains nothing,
/// so release your own objects through Device::retire.
Result<MTL::CommandBuffer*> native(Commands& commands, Where where = Where::current());

}  // namespace fenceline::metal
