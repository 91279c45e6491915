// The set-up and the chores that SDL's subjects share.
#pragma once

#include <SDL3/SDL.h>

#include <memory>
#include <span>
#include <string>

namespace fenceline::bench {

struct DestroySdlDevice {
  void operator()(SDL_GPUDevice* device) const { SDL_DestroyGPUDevice(device); }
};
using SdlDevice = std::unique_ptr<SDL_GPUDevice, DestroySdlDevice>;

// Null unless SDL chooses the device with this name.
SdlDevice open_sdl_device(const std::string& name);

SDL_GPUShader* create_sdl_shader(SDL_GPUDevice* device, std::span<const std::uint32_t> code, SDL_GPUShaderStage stage,
                                 std::uint32_t samplers, std::uint32_t uniform_buffers);

// These wait for the GPU.
void download(SDL_GPUDevice* device, const SDL_GPUTextureRegion& from, std::span<std::byte> into);
void download(SDL_GPUDevice* device, const SDL_GPUBufferRegion& from, std::span<std::byte> into);

}  // namespace fenceline::bench
