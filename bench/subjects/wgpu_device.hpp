// The set-up and the chores that wgpu's subjects share.
#pragma once

#include <wgpu.h>

#include <memory>
#include <span>
#include <string>

#include "measure.hpp"

namespace fenceline::bench {

inline WGPUStringView view_of(std::string_view text) { return {text.data(), text.size()}; }

// A device with push constants, and the adapter's own limits.
class WgpuDevice {
 public:
  // Null if wgpu cannot open the device with this name.
  static std::shared_ptr<WgpuDevice> open(const std::string& name);

  explicit WgpuDevice(WGPUAdapter adapter);
  WgpuDevice(const WgpuDevice&) = delete;
  ~WgpuDevice();

  WGPUBuffer create_buffer(std::uint64_t size, WGPUBufferUsage usage) const;
  WGPUTexture create_texture(std::uint32_t width, std::uint32_t height, WGPUTextureFormat format,
                             WGPUTextureUsage usage) const;
  // The texels have four bytes each.
  void write(WGPUTexture texture, std::uint32_t width, std::uint32_t height, const void* texels) const;
  WGPUPipelineLayout create_pipeline_layout(std::span<const WGPUBindGroupLayout> groups,
                                            const WGPUPushConstantRange& constants) const;

  // It releases the encoder.
  WGPUSubmissionIndex submit(WGPUCommandEncoder encoder) const;
  // The poll also reclaims, and cannot be split, so wgpu's own time is understated by that much.
  Nanoseconds wait_for(WGPUSubmissionIndex submission) const {
    return time([&] { wgpuDevicePoll(handle, submission != 0, &submission); });
  }
  void wait_idle() const { wgpuDevicePoll(handle, 1, nullptr); }
  // These wait for the GPU.
  void read(WGPUTexture texture, std::span<std::byte> into) const;
  void read(WGPUBuffer buffer, std::span<std::byte> into) const;

  WGPUDevice handle{};
  WGPUQueue queue{};
  std::uint32_t uniform_alignment = 0;
  std::string error;  // the first that wgpu has reported

 private:
  template <class Copy>
  void read_with(std::span<std::byte> into, Copy copy) const;
};

}  // namespace fenceline::bench
