#pragma once

#include <map>

#include "peer.hpp"
#include "subjects/sdl3_device.hpp"

namespace fenceline::bench {

// A plan's resources in SDL, by its indices. SDL has no groups and no uniform buffers: textures are bound from a list,
// and blocks are pushed.
class SdlResources {
 public:
  // The slots of pushed uniforms, as in dialect.glsl.
  enum Slot : std::uint32_t { constants_slot, view_slot, own_block_slot, slot_count };
  using Reads = std::array<bool, slot_count>;

  struct Group {
    std::vector<SDL_GPUTextureSamplerBinding> textures;
    Bytes block;
    SDL_GPUBuffer* storage = nullptr;
  };
  struct Pipeline {
    SDL_GPUGraphicsPipeline* render = nullptr;
    SDL_GPUComputePipeline* compute = nullptr;
    Reads vertex{};
    Reads fragment{};
  };

  SdlResources(SDL_GPUDevice* device, const Plan& plan);

  // Sends the vertices and indices that are new in each frame.
  void upload_streamed(SDL_GPUCommandBuffer* commands) const {
    if (!streamed_.empty()) upload(commands, frame_staging_, streamed_, {});
  }

  std::vector<SDL_GPUBuffer*> buffers;
  std::vector<SDL_GPUTexture*> textures;
  std::vector<Group> groups;
  std::vector<Pipeline> pipelines;

 private:
  template <class Object>
  Object* hold(Object* object, void (*release)(SDL_GPUDevice*, Object*));
  void add_buffer(const BufferPlan& buffer);
  void add_texture(const TextureDesc& texture);
  void add_group(const GroupPlan& group);
  void add_render_pipeline(const RenderPipelineDesc& desc);
  void add_compute_pipeline(const Shader& shader);
  SDL_GPUShader* create_shader(const Shader& shader, SDL_GPUShaderStage stage, Reads& reads);
  SDL_GPUSampler* sampler_for(Role role);
  SDL_GPUTransferBuffer* create_staging(std::span<const Index> for_buffers, std::span<const Index> for_textures);
  void upload(SDL_GPUCommandBuffer* commands, SDL_GPUTransferBuffer* staging, std::span<const Index> to_buffers,
              std::span<const Index> to_textures) const;

  SDL_GPUDevice* device_;
  const Plan& plan_;
  Releases releases_;
  std::map<Role, SDL_GPUSampler*> samplers_;
  std::vector<Index> filled_buffers_;
  std::vector<Index> filled_textures_;
  std::vector<Index> streamed_;
  SDL_GPUTransferBuffer* frame_staging_ = nullptr;
};

}  // namespace fenceline::bench
