// SDL's GPU API: one cycled transfer buffer, one copy pass before the render pass, pushed uniforms, and a fence a
// frame.
#include <cstring>

#include "sdl3_device.hpp"
#include "subject.hpp"

namespace fenceline::bench {
namespace {

constexpr std::uint32_t vertex_code[] = {
#include <tag.vert.SDL.inc>
};
constexpr std::uint32_t fragment_code[] = {
#include <tag.frag.SDL.inc>
};
constexpr std::uint32_t texel_bytes = upload_side * upload_side * 4;

class Sdl final : public Subject {
 public:
  Sdl(Scene& scene, SdlDevice device) : scene_(scene), owner_(std::move(device)), device_(owner_.get()) {
    const SDL_GPUSamplerCreateInfo sampler{};
    sampler_ = SDL_CreateGPUSampler(device_, &sampler);
    target_ = create_texture(target_side, target_side, SDL_GPU_TEXTUREFORMAT_R32G32B32A32_UINT,
                             SDL_GPU_TEXTUREUSAGE_COLOR_TARGET);
    const SDL_GPUTransferBufferCreateInfo staging{SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, lasting_count * texel_bytes};
    staging_ = SDL_CreateGPUTransferBuffer(device_, &staging);
    create_pipeline();

    SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(device_);
    create_meshes(commands, meshes_, lasting_count, false);
    create_textures(commands, textures_, lasting_count, false);
    SDL_SubmitGPUCommandBuffer(commands);
  }

  ~Sdl() override {
    for (SDL_GPUFence* fence : fences_) SDL_ReleaseGPUFence(device_, fence);
    release(meshes_, textures_);
    SDL_ReleaseGPUTexture(device_, target_);
    SDL_ReleaseGPUSampler(device_, sampler_);
    SDL_ReleaseGPUTransferBuffer(device_, staging_);
    SDL_ReleaseGPUGraphicsPipeline(device_, pipeline_);
  }

  Nanoseconds frame() override {
    SDL_GPUFence*& fence = fences_[frame_++ % frames_in_flight];
    // SDL_WaitForGPUFences also reclaims, which is the CPU's own work, so the wait is timed apart from it.
    const Nanoseconds waited = time([&] {
      while (fence != nullptr && !SDL_QueryGPUFence(device_, fence)) {
      }
    });
    if (fence != nullptr) SDL_WaitForGPUFences(device_, true, &fence, 1);
    SDL_ReleaseGPUFence(device_, fence);

    SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(device_);
    const Workload& workload = scene_.workload;
    if (workload.kind == Kind::buffers) create_meshes(commands, new_meshes_, workload.count, true);
    if (workload.kind == Kind::textures) create_textures(commands, new_textures_, workload.count, true);
    render(commands);
    fence = SDL_SubmitGPUCommandBufferAndAcquireFence(commands);
    release(new_meshes_, new_textures_);
    return waited;
  }

  std::vector<Pixel> picture() override {
    std::vector<Pixel> pixels(target_side * target_side);
    download(device_, {.texture = target_, .w = target_side, .h = target_side, .d = 1},
             std::as_writable_bytes(std::span(pixels)));
    return pixels;
  }

 private:
  SDL_GPUTexture* create_texture(std::uint32_t width, std::uint32_t height, SDL_GPUTextureFormat format,
                                 SDL_GPUTextureUsageFlags usage) {
    const SDL_GPUTextureCreateInfo info{SDL_GPU_TEXTURETYPE_2D, format, usage, width, height, 1, 1};
    return SDL_CreateGPUTexture(device_, &info);
  }

  void create_pipeline() {
    const SDL_GPUVertexBufferDescription stream{0, sizeof(Vertex)};
    const std::array<SDL_GPUVertexAttribute, 2> attributes{
        {{0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2, 0}, {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_UINT, 8}}};
    const SDL_GPUColorTargetDescription color{SDL_GPU_TEXTUREFORMAT_R32G32B32A32_UINT};
    const SDL_GPUGraphicsPipelineCreateInfo info{
        .vertex_shader = create_sdl_shader(device_, vertex_code, SDL_GPU_SHADERSTAGE_VERTEX, 0, 1),
        .fragment_shader = create_sdl_shader(device_, fragment_code, SDL_GPU_SHADERSTAGE_FRAGMENT, 1, 0),
        .vertex_input_state = {&stream, 1, attributes.data(), 2},
        .rasterizer_state = {.enable_depth_clip = true},
        .target_info = {&color, 1}};
    pipeline_ = SDL_CreateGPUGraphicsPipeline(device_, &info);
    if (pipeline_ == nullptr) fail(SDL_GetError());
    SDL_ReleaseGPUShader(device_, info.vertex_shader);
    SDL_ReleaseGPUShader(device_, info.fragment_shader);
  }

  // Stages `count` pieces, then calls copy(pass, index) for each.
  template <class Data, class Copy>
  void upload(SDL_GPUCommandBuffer* commands, std::uint32_t count, std::uint32_t bytes, Data data, Copy copy) {
    auto* mapped = static_cast<std::byte*>(SDL_MapGPUTransferBuffer(device_, staging_, true));
    for (std::uint32_t index = 0; index < count; ++index)
      std::memcpy(mapped + index * bytes, data(index).data(), bytes);
    SDL_UnmapGPUTransferBuffer(device_, staging_);
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
    for (std::uint32_t index = 0; index < count; ++index) copy(pass, index);
    SDL_EndGPUCopyPass(pass);
  }

  void create_meshes(SDL_GPUCommandBuffer* commands, std::vector<SDL_GPUBuffer*>& meshes, std::uint32_t count,
                     bool fresh) {
    constexpr std::uint32_t bytes = sizeof(Mesh);
    const auto data = [&](std::uint32_t index) -> auto& {
      return fresh ? scene_.new_mesh(index) : scene_.lasting_mesh(index);
    };
    upload(commands, count, bytes, data, [&](SDL_GPUCopyPass* pass, std::uint32_t index) {
      const SDL_GPUBufferCreateInfo info{SDL_GPU_BUFFERUSAGE_VERTEX, fresh ? scene_.items[index].buffer_bytes : bytes};
      const SDL_GPUTransferBufferLocation from{staging_, index * bytes};
      const SDL_GPUBufferRegion to{meshes.emplace_back(SDL_CreateGPUBuffer(device_, &info)), 0, bytes};
      SDL_UploadToGPUBuffer(pass, &from, &to, false);
    });
  }

  void create_textures(SDL_GPUCommandBuffer* commands, std::vector<SDL_GPUTexture*>& textures, std::uint32_t count,
                       bool fresh) {
    const auto data = [&](std::uint32_t index) -> auto& {
      return fresh ? scene_.new_texels(index) : scene_.lasting_texels(index);
    };
    upload(commands, count, texel_bytes, data, [&](SDL_GPUCopyPass* pass, std::uint32_t index) {
      const Item size = fresh ? scene_.items[index] : Item{.width = upload_side, .height = upload_side};
      textures.push_back(
          create_texture(size.width, size.height, SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM, SDL_GPU_TEXTUREUSAGE_SAMPLER));
      const SDL_GPUTextureTransferInfo from{staging_, index * texel_bytes};
      const SDL_GPUTextureRegion to{.texture = textures.back(), .w = upload_side, .h = upload_side, .d = 1};
      SDL_UploadToGPUTexture(pass, &from, &to, false);
    });
  }

  void render(SDL_GPUCommandBuffer* commands) {
    const SDL_GPUColorTargetInfo color{.texture = target_, .load_op = SDL_GPU_LOADOP_CLEAR};
    SDL_GPURenderPass* pass = SDL_BeginGPURenderPass(commands, &color, 1, nullptr);
    if (!scene_.items.empty()) SDL_BindGPUGraphicsPipeline(pass, pipeline_);
    for (std::uint32_t item = 0; item < scene_.workload.count; ++item) {
      const SDL_GPUTextureSamplerBinding texture{
          new_textures_.empty() ? textures_[scene_.items[item].texture] : new_textures_[item], sampler_};
      const SDL_GPUBufferBinding mesh{new_meshes_.empty() ? meshes_[scene_.items[item].mesh] : new_meshes_[item]};
      SDL_BindGPUFragmentSamplers(pass, 0, &texture, 1);
      SDL_BindGPUVertexBuffers(pass, 0, &mesh, 1);
      SDL_PushGPUVertexUniformData(commands, 0, &scene_.constants[item], sizeof(Constants));
      SDL_DrawGPUPrimitives(pass, 3, 1, 0, 0);
    }
    SDL_EndGPURenderPass(pass);
  }

  void release(std::vector<SDL_GPUBuffer*>& meshes, std::vector<SDL_GPUTexture*>& textures) {
    for (SDL_GPUBuffer* mesh : meshes) SDL_ReleaseGPUBuffer(device_, mesh);
    for (SDL_GPUTexture* texture : textures) SDL_ReleaseGPUTexture(device_, texture);
    meshes.clear();
    textures.clear();
  }

  Scene& scene_;
  SdlDevice owner_;
  SDL_GPUDevice* device_;
  SDL_GPUSampler* sampler_;
  SDL_GPUTexture* target_;
  SDL_GPUTransferBuffer* staging_;
  SDL_GPUGraphicsPipeline* pipeline_ = nullptr;
  std::array<SDL_GPUFence*, frames_in_flight> fences_{};
  std::uint64_t frame_ = 0;
  std::vector<SDL_GPUBuffer*> meshes_;
  std::vector<SDL_GPUBuffer*> new_meshes_;
  std::vector<SDL_GPUTexture*> textures_;
  std::vector<SDL_GPUTexture*> new_textures_;
};

}  // namespace

std::unique_ptr<Subject> make_sdl3(Scene& scene, const std::string& device_name) {
  SdlDevice device = open_sdl_device(device_name);
  return device ? std::make_unique<Sdl>(scene, std::move(device)) : nullptr;
}

}  // namespace fenceline::bench
