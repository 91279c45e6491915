#include "adapter.hpp"

#include <algorithm>
#include <fenceline/metal.hpp>
#include <fenceline/seam/backend.hpp>
#include <limits>

namespace fenceline::metal {
namespace {

Result<std::vector<Ref<MTL::Device>>> usable_devices() {
  const auto all = NS::TransferPtr(MTL::CopyAllDevices());
  std::vector<Ref<MTL::Device>> devices;
  for (NS::UInteger i = 0; i < all->count(); ++i) {
    auto* device = all->object<MTL::Device>(i);
    if (device->supportsFamily(MTL::GPUFamilyMac2)) devices.push_back(NS::RetainPtr(device));
  }
  if (devices.empty()) return Error{ErrorCode::unavailable, "no GPU here supports Metal's Mac2 feature family"};
  std::ranges::stable_partition(devices, [](const auto& device) { return !device->lowPower(); });
  return devices;
}

std::vector<AdapterInfo> adapters_of(const std::vector<Ref<MTL::Device>>& devices) {
  std::vector<AdapterInfo> adapters;
  adapters.reserve(devices.size());
  for (const auto& device : devices) adapters.push_back({.name = device->name()->utf8String()});
  return adapters;
}

}  // namespace

Result<std::vector<AdapterInfo>> list_adapters() {
  const AutoreleasePool pool;
  const auto devices = usable_devices();
  FENCELINE_TRY(devices);
  return adapters_of(*devices);
}

Result<Ref<MTL::Device>> choose_adapter(std::string_view name) {
  const auto devices = usable_devices();
  FENCELINE_TRY(devices);
  const auto index = seam::match_adapter(adapters_of(*devices), name);
  FENCELINE_TRY(index);
  return (*devices)[*index];
}

DeviceInfo describe_adapter(MTL::Device& device, const DeviceDesc& desc) {
  const std::uint64_t buffer_bytes = device.maxBufferLength();
  return {
      .backend = "metal",
      .adapter = {.name = device.name()->utf8String()},
      // Metal has no queries for textures: these are from its feature set tables. It bounds neither workgroups nor
      // uniforms, so those are what Vulkan devices commonly allow. A shader gets a buffer's length in 32 bits.
      .limits = {.texture_size = 16384,
                 .volume_size = 2048,
                 .texture_layers = 2048,
                 .workgroups = 65535,
                 .buffer_bytes = buffer_bytes,
                 .uniform_binding_bytes = 64 << 10,
                 .storage_binding_bytes =
                     std::min<std::uint64_t>(buffer_bytes, std::numeric_limits<std::uint32_t>::max()),
                 .workgroup_invocations = 1024,
                 .workgroup_size = {1024, 1024, 1024},
                 .shared_bytes = 32 << 10,
                 .attribute_locations = 31,
                 .stage_locations = 31,
                 .cube_arrays = true},
      .direct_writes = desc.direct_writes && device.hasUnifiedMemory(),
  };
}

}  // namespace fenceline::metal
