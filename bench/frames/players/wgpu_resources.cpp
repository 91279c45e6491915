#include "wgpu_resources.hpp"

#include <wgpu_shaders.hpp>

namespace fenceline::bench {
namespace {

// The samplers of a group, by their bindings in dialect.glsl. Its filtered textures all have one role.
std::map<std::uint32_t, Role> samplers_of(const SetLayout& roles) {
  std::map<std::uint32_t, Role> samplers;
  for (const Role role : roles) {
    if (is_texture(role) && role != Role::depth_target) samplers[role == Role::shadow_map ? 17 : 16] = role;
  }
  return samplers;
}

WGPUBindGroupLayoutEntry layout_entry(std::uint32_t binding, Role role) {
  if (role == Role::storage)
    return {
        .binding = binding, .visibility = WGPUShaderStage_Compute, .buffer = {.type = WGPUBufferBindingType_Storage}};
  if (!is_texture(role)) {
    return {.binding = binding,
            .visibility = wgpu_drawing_stages,
            .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = role == Role::draw_block}};
  }
  const WGPUTextureSampleType type = role == Role::shadow_map     ? WGPUTextureSampleType_Depth
                                     : role == Role::depth_target ? WGPUTextureSampleType_UnfilterableFloat
                                                                  : WGPUTextureSampleType_Float;
  return {.binding = binding,
          .visibility = WGPUShaderStage_Fragment,
          .texture = {.sampleType = type, .viewDimension = WGPUTextureViewDimension_2D}};
}

WGPUTextureFormat texture_format(Format format) {
  switch (format) {
    case Format::rgba8_unorm: return WGPUTextureFormat_RGBA8Unorm;
    case Format::rgba16_float: return WGPUTextureFormat_RGBA16Float;
    case Format::depth32_float: return WGPUTextureFormat_Depth32Float;
    default: return WGPUTextureFormat_Undefined;
  }
}

WGPUVertexFormat vertex_format(Format format) {
  switch (format) {
    case Format::rgba8_unorm: return WGPUVertexFormat_Unorm8x4;
    case Format::rg32_float: return WGPUVertexFormat_Float32x2;
    case Format::rgb32_float: return WGPUVertexFormat_Float32x3;
    case Format::rgba32_float: return WGPUVertexFormat_Float32x4;
    default: throw CannotPlay("its player lacks a vertex format");
  }
}

WGPUBlendFactor factor_of(BlendFactor factor) {
  switch (factor) {
    case BlendFactor::zero: return WGPUBlendFactor_Zero;
    case BlendFactor::one: return WGPUBlendFactor_One;
    case BlendFactor::source_alpha: return WGPUBlendFactor_SrcAlpha;
    case BlendFactor::one_minus_source_alpha: return WGPUBlendFactor_OneMinusSrcAlpha;
    default: throw CannotPlay("its player lacks a blend factor");
  }
}

// The two enumerations are in the same order.
WGPUCompareFunction compare_of(Compare compare) {
  return static_cast<WGPUCompareFunction>(WGPUCompareFunction_Never + static_cast<int>(compare));
}

}  // namespace

WgpuResources::WgpuResources(WgpuDevice& device, const Plan& plan) : device_(device), plan_(plan) {
  for (const BufferPlan& buffer : plan.buffers) add_buffer(buffer);
  for (const TextureDesc& texture : plan.textures) add_texture(texture);
  for (const GroupPlan& group : plan.groups) add_group(group);
  create_ring();
  for (const PipelinePlan& pipeline : plan.pipelines) add_pipeline(pipeline);
  if (!device.error.empty()) throw CannotPlay(std::exchange(device.error, {}));
}

void WgpuResources::add_buffer(const BufferPlan& buffer) {
  const Usage usage = buffer.desc.usage;
  const WGPUBufferUsage native = usage == Usage::vertex    ? WGPUBufferUsage_Vertex
                                 : usage == Usage::index   ? WGPUBufferUsage_Index
                                 : usage == Usage::uniform ? WGPUBufferUsage_Uniform
                                                           : WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc;
  buffers.push_back(
      releases_.hold(device_.create_buffer(buffer.size(), native | WGPUBufferUsage_CopyDst), wgpuBufferRelease));
  const Bytes data = buffer.desc.data;
  if (!data.empty()) wgpuQueueWriteBuffer(device_.queue, buffers.back(), 0, data.data(), data.size());
}

void WgpuResources::add_texture(const TextureDesc& texture) {
  WGPUTextureUsage usage = has(texture.usage, Usage::target)
                               ? WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc
                               : WGPUTextureUsage_CopyDst;
  if (has(texture.usage, Usage::sampled)) usage |= WGPUTextureUsage_TextureBinding;
  const auto [width, height, depth] = texture.size;
  textures.push_back(
      releases_.hold(device_.create_texture(width, height, texture_format(texture.format), usage), wgpuTextureRelease));
  views.push_back(releases_.hold(wgpuTextureCreateView(textures.back(), nullptr), wgpuTextureViewRelease));
  if (!texture.data.empty()) device_.write(textures.back(), width, height, texture.data.data());
}

void WgpuResources::add_group(const GroupPlan& group) {
  std::vector<WGPUBindGroupEntry> entries;
  for (const auto [role, resource] : group.entries) {
    if (is_texture(role)) {
      entries.push_back({.binding = count_of(entries), .textureView = views[resource]});
    } else {
      entries.push_back({.binding = count_of(entries), .buffer = buffers[resource], .size = WGPU_WHOLE_SIZE});
    }
  }
  for (const auto [binding, role] : samplers_of(group.layout()))
    entries.push_back({.binding = binding, .sampler = sampler_for(role)});
  groups.push_back(create_group(group.layout(), entries));
}

void WgpuResources::create_ring() {
  if (plan_.block_count == 0) return;
  ring_stride = plan_.block_stride(device_.uniform_alignment);
  ring = releases_.hold(
      device_.create_buffer(plan_.block_count * ring_stride, WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst),
      wgpuBufferRelease);
  const WGPUBindGroupEntry entry{.buffer = ring, .size = plan_.block_bytes};
  ring_group = create_group({Role::draw_block}, {&entry, 1});
}

WGPUBindGroup WgpuResources::create_group(const SetLayout& roles, std::span<const WGPUBindGroupEntry> entries) {
  const WGPUBindGroupDescriptor info{
      .layout = layout_of(roles), .entryCount = entries.size(), .entries = entries.data()};
  return releases_.hold(wgpuDeviceCreateBindGroup(device_.handle, &info), wgpuBindGroupRelease);
}

WGPUBindGroupLayout WgpuResources::layout_of(const SetLayout& roles) {
  WGPUBindGroupLayout& layout = layouts_[roles];
  if (layout != nullptr) return layout;
  std::vector<WGPUBindGroupLayoutEntry> entries;
  for (const Role role : roles) entries.push_back(layout_entry(count_of(entries), role));
  for (const auto [binding, role] : samplers_of(roles)) {
    const auto type = role == Role::shadow_map ? WGPUSamplerBindingType_Comparison : WGPUSamplerBindingType_Filtering;
    entries.push_back({.binding = binding, .visibility = WGPUShaderStage_Fragment, .sampler = {.type = type}});
  }
  const WGPUBindGroupLayoutDescriptor info{.entryCount = entries.size(), .entries = entries.data()};
  return layout = releases_.hold(wgpuDeviceCreateBindGroupLayout(device_.handle, &info), wgpuBindGroupLayoutRelease);
}

WGPUSampler WgpuResources::sampler_for(Role role) {
  WGPUSampler& sampler = samplers_[role];
  if (sampler != nullptr) return sampler;
  const Sampler how = sampler_of(role);
  const WGPUAddressMode wrap = how.wrap_u == Wrap::repeat ? WGPUAddressMode_Repeat : WGPUAddressMode_ClampToEdge;
  const WGPUSamplerDescriptor info{.addressModeU = wrap,
                                   .addressModeV = wrap,
                                   .magFilter = WGPUFilterMode_Linear,
                                   .minFilter = WGPUFilterMode_Linear,
                                   .compare = how.compare ? compare_of(*how.compare) : WGPUCompareFunction_Undefined,
                                   .maxAnisotropy = 1};
  return sampler = releases_.hold(wgpuDeviceCreateSampler(device_.handle, &info), wgpuSamplerRelease);
}

WGPUShaderModule WgpuResources::module_of(const Shader& shader) {
  WGPUShaderModule& module = modules_[shader.name];
  if (module != nullptr) return module;
  const auto spirv = in_dialect(wgpu_shaders::all, shader).spirv;
  const WGPUShaderSourceSPIRV source{{.sType = WGPUSType_ShaderSourceSPIRV}, count_of(spirv), spirv.data()};
  const WGPUShaderModuleDescriptor info{&source.chain, view_of(shader.name)};
  return module = releases_.hold(wgpuDeviceCreateShaderModule(device_.handle, &info), wgpuShaderModuleRelease);
}

void WgpuResources::add_pipeline(const PipelinePlan& pipeline) {
  std::vector<WGPUBindGroupLayout> sets;
  sets.reserve(pipeline.sets.size());
  for (const SetLayout& roles : pipeline.sets) sets.push_back(layout_of(roles));
  const WGPUShaderStage stages = pipeline.is_compute() ? WGPUShaderStage_Compute : wgpu_drawing_stages;
  WGPUPipelineLayout layout = releases_.hold(
      device_.create_pipeline_layout(sets, {stages, 0, pipeline.constants_bytes}), wgpuPipelineLayoutRelease);
  if (pipeline.is_compute()) {
    const WGPUComputePipelineDescriptor info{
        .layout = layout, .compute = {.module = module_of(pipeline.compute), .entryPoint = view_of("main")}};
    pipelines.push_back({.compute = releases_.hold(wgpuDeviceCreateComputePipeline(device_.handle, &info),
                                                   wgpuComputePipelineRelease)});
  } else {
    pipelines.push_back({releases_.hold(create_render_pipeline(pipeline.render, layout), wgpuRenderPipelineRelease)});
  }
}

WGPURenderPipeline WgpuResources::create_render_pipeline(const RenderPipelineDesc& desc, WGPUPipelineLayout layout) {
  std::array<WGPUVertexAttribute, max_vertex_attributes> attributes{};
  std::vector<WGPUVertexBufferLayout> streams;
  std::uint32_t location = 0;
  for (const VertexStream& stream : desc.streams) {
    streams.push_back({stream.per_instance ? WGPUVertexStepMode_Instance : WGPUVertexStepMode_Vertex, stream.stride,
                       stream.attributes.size(), &attributes[location]});
    for (const VertexAttribute& attribute : stream.attributes) {
      attributes[location] = {vertex_format(attribute.format), attribute.offset, location};
      ++location;
    }
  }
  std::array<WGPUBlendState, max_color_targets> blends{};
  std::vector<WGPUColorTargetState> colors;
  for (const auto& [format, blend, write_mask] : desc.color) {
    WGPUBlendState& state = blends[colors.size()];
    state = {{WGPUBlendOperation_Add, factor_of(blend.color.source), factor_of(blend.color.target)},
             {WGPUBlendOperation_Add, factor_of(blend.alpha.source), factor_of(blend.alpha.target)}};
    colors.push_back(
        {.format = texture_format(format), .blend = blend == Blend{} ? nullptr : &state, .writeMask = write_mask});
  }
  const bool has_fragment = !desc.fragment.spirv.empty();
  const WGPUFragmentState fragment{.module = has_fragment ? module_of(desc.fragment) : nullptr,
                                   .entryPoint = view_of("main"),
                                   .targetCount = colors.size(),
                                   .targets = colors.data()};
  const WGPUDepthStencilState depth{.format = texture_format(desc.depth.format),
                                    .depthWriteEnabled = WGPUOptionalBool_True,
                                    .depthCompare = compare_of(desc.depth.compare)};
  const WGPURenderPipelineDescriptor info{
      .layout = layout,
      .vertex = {.module = module_of(desc.vertex),
                 .entryPoint = view_of("main"),
                 .bufferCount = streams.size(),
                 .buffers = streams.data()},
      .primitive = {.topology = WGPUPrimitiveTopology_TriangleList,
                    .cullMode = desc.cull == Cull::back ? WGPUCullMode_Back : WGPUCullMode_None},
      .depthStencil = desc.depth.format == Format::none ? nullptr : &depth,
      .multisample = {.count = 1, .mask = ~0U},
      .fragment = has_fragment ? &fragment : nullptr};
  return wgpuDeviceCreateRenderPipeline(device_.handle, &info);
}

}  // namespace fenceline::bench
