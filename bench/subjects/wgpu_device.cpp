#include "wgpu_device.hpp"

#include <cstring>

namespace fenceline::bench {
namespace {

// wgpu-native answers its requests before they return.
void store_device(WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView, void* result, void*) {
  static_cast<WgpuDevice*>(result)->handle = device;
}

void store_error(const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* result, void*) {
  std::string& error = static_cast<WgpuDevice*>(result)->error;
  if (error.empty()) error.assign(message.data, message.length);
}

}  // namespace

std::shared_ptr<WgpuDevice> WgpuDevice::open(const std::string& name) {
  const WGPUInstanceExtras extras{{.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                  WGPUInstanceBackend_Vulkan};
  const WGPUInstanceDescriptor info{&extras.chain};
  WGPUInstance instance = wgpuCreateInstance(&info);
  std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
  wgpuInstanceEnumerateAdapters(instance, nullptr, adapters.data());
  std::shared_ptr<WgpuDevice> device;
  for (WGPUAdapter adapter : adapters) {
    WGPUAdapterInfo about{};
    wgpuAdapterGetInfo(adapter, &about);
    if (!device && std::string_view(about.device.data, about.device.length) == name)
      device = std::make_shared<WgpuDevice>(adapter);
    wgpuAdapterInfoFreeMembers(about);
    wgpuAdapterRelease(adapter);
  }
  wgpuInstanceRelease(instance);
  return device && device->handle != nullptr ? device : nullptr;
}

WgpuDevice::WgpuDevice(WGPUAdapter adapter) {
  const auto feature = static_cast<WGPUFeatureName>(WGPUNativeFeature_PushConstants);
  WGPUNativeLimits native_limits{{.sType = static_cast<WGPUSType>(WGPUSType_NativeLimits)}};
  WGPULimits limits{&native_limits.chain};
  wgpuAdapterGetLimits(adapter, &limits);
  uniform_alignment = limits.minUniformBufferOffsetAlignment;
  const WGPUDeviceDescriptor info{.requiredFeatureCount = 1,
                                  .requiredFeatures = &feature,
                                  .requiredLimits = &limits,
                                  .uncapturedErrorCallbackInfo = {.callback = store_error, .userdata1 = this}};
  wgpuAdapterRequestDevice(adapter, &info, {.callback = store_device, .userdata1 = this});
  if (handle != nullptr) queue = wgpuDeviceGetQueue(handle);
}

WgpuDevice::~WgpuDevice() {
  if (handle == nullptr) return;
  wgpuQueueRelease(queue);
  wgpuDeviceRelease(handle);
}

WGPUBuffer WgpuDevice::create_buffer(std::uint64_t size, WGPUBufferUsage usage) const {
  const WGPUBufferDescriptor info{.usage = usage, .size = size};
  return wgpuDeviceCreateBuffer(handle, &info);
}

WGPUTexture WgpuDevice::create_texture(std::uint32_t width, std::uint32_t height, WGPUTextureFormat format,
                                       WGPUTextureUsage usage) const {
  const WGPUTextureDescriptor info{.usage = usage,
                                   .dimension = WGPUTextureDimension_2D,
                                   .size = {width, height, 1},
                                   .format = format,
                                   .mipLevelCount = 1,
                                   .sampleCount = 1};
  return wgpuDeviceCreateTexture(handle, &info);
}

void WgpuDevice::write(WGPUTexture texture, std::uint32_t width, std::uint32_t height, const void* texels) const {
  const WGPUTexelCopyTextureInfo to{.texture = texture, .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout layout{0, width * 4, height};
  const WGPUExtent3D size{width, height, 1};
  wgpuQueueWriteTexture(queue, &to, texels, width * height * 4, &layout, &size);
}

WGPUPipelineLayout WgpuDevice::create_pipeline_layout(std::span<const WGPUBindGroupLayout> groups,
                                                      const WGPUPushConstantRange& constants) const {
  const WGPUPipelineLayoutExtras extras{
      {.sType = static_cast<WGPUSType>(WGPUSType_PipelineLayoutExtras)}, constants.end > 0 ? 1U : 0U, &constants};
  const WGPUPipelineLayoutDescriptor info{
      .nextInChain = &extras.chain, .bindGroupLayoutCount = groups.size(), .bindGroupLayouts = groups.data()};
  return wgpuDeviceCreatePipelineLayout(handle, &info);
}

WGPUSubmissionIndex WgpuDevice::submit(WGPUCommandEncoder encoder) const {
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, nullptr);
  if (!error.empty()) fail("wgpu: " + error);
  const WGPUSubmissionIndex submission = wgpuQueueSubmitForIndex(queue, 1, &commands);
  wgpuCommandBufferRelease(commands);
  wgpuCommandEncoderRelease(encoder);
  return submission;
}

template <class Copy>
void WgpuDevice::read_with(std::span<std::byte> into, Copy copy) const {
  WGPUBuffer readback = create_buffer(into.size(), WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
  WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(handle, nullptr);
  copy(encoder, readback);
  submit(encoder);
  wgpuBufferMapAsync(readback, WGPUMapMode_Read, 0, into.size(),
                     {.callback = [](WGPUMapAsyncStatus, WGPUStringView, void*, void*) {}});
  wait_idle();
  std::memcpy(into.data(), wgpuBufferGetConstMappedRange(readback, 0, into.size()), into.size());
  wgpuBufferRelease(readback);
}

void WgpuDevice::read(WGPUTexture texture, std::span<std::byte> into) const {
  read_with(into, [&](WGPUCommandEncoder encoder, WGPUBuffer readback) {
    const WGPUExtent3D size{wgpuTextureGetWidth(texture), wgpuTextureGetHeight(texture), 1};
    const WGPUTexelCopyTextureInfo from{.texture = texture, .aspect = WGPUTextureAspect_All};
    const WGPUTexelCopyBufferInfo to{{0, static_cast<std::uint32_t>(into.size() / size.height), size.height}, readback};
    wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &size);
  });
}

void WgpuDevice::read(WGPUBuffer buffer, std::span<std::byte> into) const {
  read_with(into, [&](WGPUCommandEncoder encoder, WGPUBuffer readback) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, 0, readback, 0, into.size());
  });
}

}  // namespace fenceline::bench
