#include "sdl3_resources.hpp"

#include <sdl3_shaders.hpp>

namespace fenceline::bench {
namespace {

SDL_GPUTextureFormat texture_format(Format format) {
  switch (format) {
    case Format::rgba8_unorm: return SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM;
    case Format::rgba16_float: return SDL_GPU_TEXTUREFORMAT_R16G16B16A16_FLOAT;
    case Format::depth32_float: return SDL_GPU_TEXTUREFORMAT_D32_FLOAT;
    default: return SDL_GPU_TEXTUREFORMAT_INVALID;
  }
}

SDL_GPUVertexElementFormat vertex_format(Format format) {
  switch (format) {
    case Format::rgba8_unorm: return SDL_GPU_VERTEXELEMENTFORMAT_UBYTE4_NORM;
    case Format::rg32_float: return SDL_GPU_VERTEXELEMENTFORMAT_FLOAT2;
    case Format::rgb32_float: return SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3;
    case Format::rgba32_float: return SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4;
    default: return SDL_GPU_VERTEXELEMENTFORMAT_INVALID;
  }
}

SDL_GPUBlendFactor factor_of(BlendFactor factor) {
  switch (factor) {
    case BlendFactor::zero: return SDL_GPU_BLENDFACTOR_ZERO;
    case BlendFactor::one: return SDL_GPU_BLENDFACTOR_ONE;
    case BlendFactor::source_alpha: return SDL_GPU_BLENDFACTOR_SRC_ALPHA;
    case BlendFactor::one_minus_source_alpha: return SDL_GPU_BLENDFACTOR_ONE_MINUS_SRC_ALPHA;
    default: return SDL_GPU_BLENDFACTOR_INVALID;
  }
}

// The two enumerations are in the same order.
SDL_GPUCompareOp compare_of(Compare compare) {
  return static_cast<SDL_GPUCompareOp>(SDL_GPU_COMPAREOP_NEVER + static_cast<int>(compare));
}

// The bindings that a shader declares in one set. SDL must be told of them.
std::vector<std::uint32_t> bindings_in(std::span<const std::uint32_t> spirv, std::uint32_t set) {
  constexpr std::uint32_t header_words = 5;
  constexpr std::uint32_t decorate_with_a_number = 4 << 16 | 71;
  constexpr std::uint32_t binding_decoration = 33;
  constexpr std::uint32_t set_decoration = 34;
  std::map<std::uint32_t, std::uint32_t> binding_of;
  std::vector<std::uint32_t> found;
  for (std::size_t at = header_words; at < spirv.size(); at += spirv[at] >> 16) {
    if (spirv[at] != decorate_with_a_number) continue;
    if (spirv[at + 2] == binding_decoration) binding_of[spirv[at + 1]] = spirv[at + 3];
    if (spirv[at + 2] == set_decoration && spirv[at + 3] == set) found.push_back(spirv[at + 1]);
  }
  for (std::uint32_t& variable : found) variable = binding_of[variable];
  return found;
}

}  // namespace

template <class Object>
Object* SdlResources::hold(Object* object, void (*release)(SDL_GPUDevice*, Object*)) {
  if (object == nullptr) throw CannotPlay(SDL_GetError());
  return releases_.hold(object, std::bind_front(release, device_));
}

SdlResources::SdlResources(SDL_GPUDevice* device, const Plan& plan) : device_(device), plan_(plan) {
  for (const BufferPlan& buffer : plan.buffers) add_buffer(buffer);
  for (const TextureDesc& texture : plan.textures) add_texture(texture);
  for (const GroupPlan& group : plan.groups) add_group(group);
  for (const PipelinePlan& pipeline : plan.pipelines)
    pipeline.is_compute() ? add_compute_pipeline(pipeline.compute) : add_render_pipeline(pipeline.render);
  frame_staging_ = create_staging(streamed_, {});
  SDL_GPUTransferBuffer* staging = create_staging(filled_buffers_, filled_textures_);
  SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(device_);
  upload(commands, staging, filled_buffers_, filled_textures_);
  SDL_SubmitGPUCommandBuffer(commands);
}

void SdlResources::add_buffer(const BufferPlan& buffer) {
  const Usage usage = buffer.desc.usage;
  SDL_GPUBuffer*& made = buffers.emplace_back();
  if (usage == Usage::uniform) return;
  const SDL_GPUBufferCreateInfo info{usage == Usage::vertex  ? SDL_GPU_BUFFERUSAGE_VERTEX
                                     : usage == Usage::index ? SDL_GPU_BUFFERUSAGE_INDEX
                                                             : SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE,
                                     buffer.size()};
  made = hold(SDL_CreateGPUBuffer(device_, &info), SDL_ReleaseGPUBuffer);
  if (!buffer.desc.data.empty()) (buffer.each_frame ? streamed_ : filled_buffers_).push_back(buffers.size() - 1);
}

void SdlResources::add_texture(const TextureDesc& texture) {
  SDL_GPUTextureUsageFlags usage = has(texture.usage, Usage::sampled) ? SDL_GPU_TEXTUREUSAGE_SAMPLER : 0;
  if (has(texture.usage, Usage::target))
    usage |= format_info(texture.format).depth ? SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET
                                               : SDL_GPU_TEXTUREUSAGE_COLOR_TARGET;
  const SDL_GPUTextureCreateInfo info{
      SDL_GPU_TEXTURETYPE_2D, texture_format(texture.format), usage, texture.size.width, texture.size.height, 1, 1};
  if (!texture.data.empty()) filled_textures_.push_back(textures.size());
  textures.push_back(hold(SDL_CreateGPUTexture(device_, &info), SDL_ReleaseGPUTexture));
}

void SdlResources::add_group(const GroupPlan& group) {
  Group& made = groups.emplace_back();
  for (const auto [role, resource] : group.entries) {
    if (is_texture(role)) made.textures.push_back({textures[resource], sampler_for(role)});
    if (role == Role::block) made.block = plan_.buffers[resource].desc.data;
    if (role == Role::storage) made.storage = buffers[resource];
  }
}

SDL_GPUSampler* SdlResources::sampler_for(Role role) {
  SDL_GPUSampler*& sampler = samplers_[role];
  if (sampler != nullptr) return sampler;
  const Sampler how = sampler_of(role);
  const SDL_GPUFilter filter = how.magnify == Filter::linear ? SDL_GPU_FILTER_LINEAR : SDL_GPU_FILTER_NEAREST;
  const SDL_GPUSamplerAddressMode wrap =
      how.wrap_u == Wrap::repeat ? SDL_GPU_SAMPLERADDRESSMODE_REPEAT : SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE;
  const SDL_GPUSamplerCreateInfo info{.min_filter = filter,
                                      .mag_filter = filter,
                                      .address_mode_u = wrap,
                                      .address_mode_v = wrap,
                                      .compare_op = compare_of(how.compare.value_or(Compare::never)),
                                      .enable_compare = how.compare.has_value()};
  return sampler = hold(SDL_CreateGPUSampler(device_, &info), SDL_ReleaseGPUSampler);
}

SDL_GPUShader* SdlResources::create_shader(const Shader& shader, SDL_GPUShaderStage stage, Reads& reads) {
  const auto spirv = in_dialect(sdl3_shaders::all, shader).spirv;
  const std::uint32_t texture_set = stage == SDL_GPU_SHADERSTAGE_VERTEX ? 0 : 2;
  std::uint32_t slots = 0;
  for (const std::uint32_t slot : bindings_in(spirv, texture_set + 1)) {
    reads.at(slot) = true;
    slots = std::max(slots, slot + 1);
  }
  return hold(create_sdl_shader(device_, spirv, stage, bindings_in(spirv, texture_set).size(), slots),
              SDL_ReleaseGPUShader);
}

void SdlResources::add_render_pipeline(const RenderPipelineDesc& desc) {
  std::vector<SDL_GPUVertexBufferDescription> streams;
  std::vector<SDL_GPUVertexAttribute> attributes;
  for (const VertexStream& stream : desc.streams) {
    for (const VertexAttribute& attribute : stream.attributes)
      attributes.push_back(
          {count_of(attributes), count_of(streams), vertex_format(attribute.format), attribute.offset});
    streams.push_back({count_of(streams), stream.stride,
                       stream.per_instance ? SDL_GPU_VERTEXINPUTRATE_INSTANCE : SDL_GPU_VERTEXINPUTRATE_VERTEX});
  }
  std::vector<SDL_GPUColorTargetDescription> colors;
  for (const auto& [format, blend, write_mask] : desc.color) {
    colors.push_back({texture_format(format),
                      {factor_of(blend.color.source), factor_of(blend.color.target), SDL_GPU_BLENDOP_ADD,
                       factor_of(blend.alpha.source), factor_of(blend.alpha.target), SDL_GPU_BLENDOP_ADD, write_mask,
                       blend != Blend{}, true}});
  }
  const bool has_depth = desc.depth.format != Format::none;
  const Shader& fragment = desc.fragment.spirv.empty() ? sdl3_shaders::empty_frag : desc.fragment;
  Pipeline& made = pipelines.emplace_back();
  const SDL_GPUGraphicsPipelineCreateInfo info{
      .vertex_shader = create_shader(desc.vertex, SDL_GPU_SHADERSTAGE_VERTEX, made.vertex),
      .fragment_shader = create_shader(fragment, SDL_GPU_SHADERSTAGE_FRAGMENT, made.fragment),
      .vertex_input_state = {streams.data(), count_of(streams), attributes.data(), count_of(attributes)},
      .rasterizer_state = {.cull_mode = desc.cull == Cull::back ? SDL_GPU_CULLMODE_BACK : SDL_GPU_CULLMODE_NONE,
                           .enable_depth_clip = true},
      .depth_stencil_state = {.compare_op = compare_of(desc.depth.compare),
                              .enable_depth_test = has_depth,
                              .enable_depth_write = has_depth},
      .target_info = {colors.data(), count_of(colors), texture_format(desc.depth.format), has_depth}};
  made.render = hold(SDL_CreateGPUGraphicsPipeline(device_, &info), SDL_ReleaseGPUGraphicsPipeline);
}

void SdlResources::add_compute_pipeline(const Shader& shader) {
  const auto spirv = in_dialect(sdl3_shaders::all, shader).spirv;
  const SDL_GPUComputePipelineCreateInfo info{.code_size = spirv.size_bytes(),
                                              .code = reinterpret_cast<const Uint8*>(spirv.data()),
                                              .entrypoint = "main",
                                              .format = SDL_GPU_SHADERFORMAT_SPIRV,
                                              .num_readwrite_storage_buffers = 1,
                                              .num_uniform_buffers = 1,
                                              .threadcount_x = workgroup_size,
                                              .threadcount_y = 1,
                                              .threadcount_z = 1};
  pipelines.push_back({.compute = hold(SDL_CreateGPUComputePipeline(device_, &info), SDL_ReleaseGPUComputePipeline)});
}

SDL_GPUTransferBuffer* SdlResources::create_staging(std::span<const Index> for_buffers,
                                                    std::span<const Index> for_textures) {
  SDL_GPUTransferBufferCreateInfo info{SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, 4};  // a buffer cannot be empty
  for (const Index buffer : for_buffers) info.size += plan_.buffers[buffer].size();
  for (const Index texture : for_textures) info.size += plan_.textures[texture].data.size();
  return hold(SDL_CreateGPUTransferBuffer(device_, &info), SDL_ReleaseGPUTransferBuffer);
}

// Buffers are cycled, so that a frame need not wait for the one before it.
void SdlResources::upload(SDL_GPUCommandBuffer* commands, SDL_GPUTransferBuffer* staging,
                          std::span<const Index> to_buffers, std::span<const Index> to_textures) const {
  auto* mapped = static_cast<std::byte*>(SDL_MapGPUTransferBuffer(device_, staging, true));
  const auto stage = [&](Bytes data) { mapped = std::copy_n(data.data(), data.size(), mapped); };
  for (const Index texture : to_textures) stage(plan_.textures[texture].data);
  for (const Index buffer : to_buffers) stage(plan_.buffers[buffer].desc.data);
  SDL_UnmapGPUTransferBuffer(device_, staging);

  SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
  std::uint32_t offset = 0;
  for (const Index texture : to_textures) {
    const TextureDesc& desc = plan_.textures[texture];
    const SDL_GPUTextureTransferInfo from{staging, std::exchange(offset, offset + desc.data.size())};
    const SDL_GPUTextureRegion to{.texture = textures[texture], .w = desc.size.width, .h = desc.size.height, .d = 1};
    SDL_UploadToGPUTexture(pass, &from, &to, false);
  }
  for (const Index buffer : to_buffers) {
    const SDL_GPUBufferRegion to{buffers[buffer], 0, plan_.buffers[buffer].size()};
    const SDL_GPUTransferBufferLocation from{staging, std::exchange(offset, offset + to.size)};
    SDL_UploadToGPUBuffer(pass, &from, &to, true);
  }
  SDL_EndGPUCopyPass(pass);
}

}  // namespace fenceline::bench
