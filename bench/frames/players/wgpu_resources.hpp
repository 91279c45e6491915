#pragma once

#include <map>

#include "peer.hpp"
#include "subjects/wgpu_device.hpp"

namespace fenceline::bench {

// A plan's resources in wgpu, by its indices. Every group is made beforehand.
class WgpuResources {
 public:
  struct Pipeline {
    WGPURenderPipeline render{};
    WGPUComputePipeline compute{};
  };

  WgpuResources(WgpuDevice& device, const Plan& plan);

  std::vector<WGPUBuffer> buffers;
  std::vector<WGPUTexture> textures;
  std::vector<WGPUTextureView> views;
  std::vector<WGPUBindGroup> groups;
  std::vector<Pipeline> pipelines;
  // For the blocks of single draws, which ring_group reaches by a dynamic offset.
  WGPUBuffer ring{};
  WGPUBindGroup ring_group{};
  std::uint32_t ring_stride = 0;

 private:
  void add_buffer(const BufferPlan& buffer);
  void add_texture(const TextureDesc& texture);
  void add_group(const GroupPlan& group);
  void create_ring();
  void add_pipeline(const PipelinePlan& pipeline);
  WGPURenderPipeline create_render_pipeline(const RenderPipelineDesc& desc, WGPUPipelineLayout layout);
  WGPUBindGroup create_group(const SetLayout& roles, std::span<const WGPUBindGroupEntry> entries);
  WGPUBindGroupLayout layout_of(const SetLayout& roles);
  WGPUSampler sampler_for(Role role);
  WGPUShaderModule module_of(const Shader& shader);

  WgpuDevice& device_;
  const Plan& plan_;
  Releases releases_;
  std::map<Role, WGPUSampler> samplers_;
  std::map<SetLayout, WGPUBindGroupLayout> layouts_;
  std::map<std::string_view, WGPUShaderModule> modules_;
};

inline const WGPUShaderStage wgpu_drawing_stages = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;

}  // namespace fenceline::bench
