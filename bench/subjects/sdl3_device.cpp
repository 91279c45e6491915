#include "sdl3_device.hpp"

#include <cstring>

namespace fenceline::bench {
namespace {

template <class Copy>
void download_with(SDL_GPUDevice* device, std::span<std::byte> into, Copy copy) {
  const SDL_GPUTransferBufferCreateInfo info{SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, static_cast<Uint32>(into.size())};
  SDL_GPUTransferBuffer* transfer = SDL_CreateGPUTransferBuffer(device, &info);
  SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(device);
  SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
  copy(pass, transfer);
  SDL_EndGPUCopyPass(pass);
  SDL_SubmitGPUCommandBuffer(commands);
  SDL_WaitForGPUIdle(device);
  std::memcpy(into.data(), SDL_MapGPUTransferBuffer(device, transfer, false), into.size());
  SDL_UnmapGPUTransferBuffer(device, transfer);
  SDL_ReleaseGPUTransferBuffer(device, transfer);
}

}  // namespace

SdlDevice open_sdl_device(const std::string& name) {
  SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_GPUDevice* opened =
      SDL_Init(SDL_INIT_VIDEO) ? SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, "vulkan") : nullptr;
  if (opened == nullptr) return nullptr;
  SdlDevice device(opened);
  if (SDL_GetStringProperty(SDL_GetGPUDeviceProperties(opened), SDL_PROP_GPU_DEVICE_NAME_STRING, "") != name)
    return nullptr;
  return device;
}

SDL_GPUShader* create_sdl_shader(SDL_GPUDevice* device, std::span<const std::uint32_t> code, SDL_GPUShaderStage stage,
                                 std::uint32_t samplers, std::uint32_t uniform_buffers) {
  const SDL_GPUShaderCreateInfo info{.code_size = code.size_bytes(),
                                     .code = reinterpret_cast<const Uint8*>(code.data()),
                                     .entrypoint = "main",
                                     .format = SDL_GPU_SHADERFORMAT_SPIRV,
                                     .stage = stage,
                                     .num_samplers = samplers,
                                     .num_uniform_buffers = uniform_buffers};
  return SDL_CreateGPUShader(device, &info);
}

void download(SDL_GPUDevice* device, const SDL_GPUTextureRegion& from, std::span<std::byte> into) {
  download_with(device, into, [&](SDL_GPUCopyPass* pass, SDL_GPUTransferBuffer* transfer) {
    const SDL_GPUTextureTransferInfo to{transfer};
    SDL_DownloadFromGPUTexture(pass, &from, &to);
  });
}

void download(SDL_GPUDevice* device, const SDL_GPUBufferRegion& from, std::span<std::byte> into) {
  download_with(device, into, [&](SDL_GPUCopyPass* pass, SDL_GPUTransferBuffer* transfer) {
    const SDL_GPUTransferBufferLocation to{transfer};
    SDL_DownloadFromGPUBuffer(pass, &from, &to);
  });
}

}  // namespace fenceline::bench
