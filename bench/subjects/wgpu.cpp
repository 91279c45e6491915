// wgpu-native: queue writes for uploads, a bind group for each material, and push constants, which are its cheapest
// way to give a draw its own data.
#include "subject.hpp"
#include "wgpu_device.hpp"

namespace fenceline::bench {
namespace {

constexpr std::string_view shader_source = R"(
struct Constants { pixel: u32, tag: u32, rest: array<vec4u, 3> }
struct Between { @builtin(position) position: vec4f, @location(0) @interpolate(flat) tags: vec2u }
var<push_constant> constants: Constants;
@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex fn vertex(@location(0) corner: vec2f, @location(1) tag: u32) -> Between {
  let position = (vec2f(vec2u(constants.pixel % 128, constants.pixel / 128)) + corner) / 64 - 1;
  return Between(vec4f(position.x, -position.y, 0, 1), vec2u(tag, constants.tag + constants.rest[2].w));
}
@fragment fn fragment(in: Between) -> @location(0) vec4u {
  return vec4u(pack4x8unorm(textureLoad(picture, vec2i(0), 0)), in.tags, 1);
})";

class Wgpu final : public Subject {
 public:
  Wgpu(Scene& scene, std::shared_ptr<WgpuDevice> device) : scene_(scene), device_(std::move(device)) {
    target_ = device_->create_texture(target_side, target_side, WGPUTextureFormat_RGBA32Uint,
                                      WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc);
    target_view_ = wgpuTextureCreateView(target_, nullptr);
    create_pipeline();
    for (std::uint32_t index = 0; index < lasting_count; ++index) {
      meshes_.push_back(create_mesh(sizeof(Mesh), scene.lasting_mesh(index)));
      materials_.push_back(create_material(upload_side, upload_side, scene.lasting_texels(index)));
    }
  }

  ~Wgpu() override {
    device_->wait_idle();
    for (WGPUBuffer mesh : meshes_) wgpuBufferRelease(mesh);
    for (WGPUBindGroup material : materials_) wgpuBindGroupRelease(material);
    wgpuRenderPipelineRelease(pipeline_);
    wgpuBindGroupLayoutRelease(material_layout_);
    wgpuTextureViewRelease(target_view_);
    wgpuTextureRelease(target_);
  }

  Nanoseconds frame() override {
    WGPUSubmissionIndex& submission = submissions_[frame_++ % frames_in_flight];
    const Nanoseconds waited = device_->wait_for(submission);
    const Kind kind = scene_.workload.kind;
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_->handle, nullptr);
    const WGPURenderPassColorAttachment color{.view = target_view_,
                                              .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                              .loadOp = WGPULoadOp_Clear,
                                              .storeOp = WGPUStoreOp_Store};
    const WGPURenderPassDescriptor info{.colorAttachmentCount = 1, .colorAttachments = &color};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &info);
    if (!scene_.items.empty()) wgpuRenderPassEncoderSetPipeline(pass, pipeline_);
    for (std::uint32_t index = 0; index < scene_.workload.count; ++index) {
      const Item& item = scene_.items[index];
      WGPUBuffer mesh =
          kind == Kind::buffers ? create_mesh(item.buffer_bytes, scene_.new_mesh(index)) : meshes_[item.mesh];
      WGPUBindGroup material = kind == Kind::textures
                                   ? create_material(item.width, item.height, scene_.new_texels(index))
                                   : materials_[item.texture];
      if (kind != Kind::buffers || index == 0) wgpuRenderPassEncoderSetBindGroup(pass, 0, material, 0, nullptr);
      if (kind != Kind::textures || index == 0)
        wgpuRenderPassEncoderSetVertexBuffer(pass, 0, mesh, 0, 3 * sizeof(Vertex));
      wgpuRenderPassEncoderSetPushConstants(pass, WGPUShaderStage_Vertex, 0, sizeof(Constants),
                                            &scene_.constants[index]);
      wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
      if (kind == Kind::buffers) wgpuBufferRelease(mesh);
      if (kind == Kind::textures) wgpuBindGroupRelease(material);
    }
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    submission = device_->submit(encoder);
    return waited;
  }

  std::vector<Pixel> picture() override {
    std::vector<Pixel> pixels(target_side * target_side);
    device_->read(target_, std::as_writable_bytes(std::span(pixels)));
    return pixels;
  }

 private:
  WGPUBuffer create_mesh(std::uint32_t bytes, const Mesh& data) {
    WGPUBuffer mesh = device_->create_buffer(bytes, WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst);
    wgpuQueueWriteBuffer(device_->queue, mesh, 0, &data, sizeof data);
    return mesh;
  }

  WGPUBindGroup create_material(std::uint32_t width, std::uint32_t height, const std::vector<std::uint32_t>& texels) {
    WGPUTexture texture = device_->create_texture(width, height, WGPUTextureFormat_RGBA8Unorm,
                                                  WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst);
    device_->write(texture, upload_side, upload_side, texels.data());
    const WGPUBindGroupEntry entry{.textureView = wgpuTextureCreateView(texture, nullptr)};
    const WGPUBindGroupDescriptor info{.layout = material_layout_, .entryCount = 1, .entries = &entry};
    WGPUBindGroup material = wgpuDeviceCreateBindGroup(device_->handle, &info);
    wgpuTextureViewRelease(entry.textureView);
    wgpuTextureRelease(texture);
    return material;
  }

  void create_pipeline() {
    const WGPUBindGroupLayoutEntry entry{
        .visibility = WGPUShaderStage_Fragment,
        .texture = {.sampleType = WGPUTextureSampleType_Float, .viewDimension = WGPUTextureViewDimension_2D}};
    const WGPUBindGroupLayoutDescriptor group{.entryCount = 1, .entries = &entry};
    material_layout_ = wgpuDeviceCreateBindGroupLayout(device_->handle, &group);
    const WGPUShaderSourceWGSL source{{.sType = WGPUSType_ShaderSourceWGSL}, view_of(shader_source)};
    const WGPUShaderModuleDescriptor module_info{&source.chain};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(device_->handle, &module_info);

    const std::array<WGPUVertexAttribute, 2> attributes{
        {{WGPUVertexFormat_Float32x2, 0, 0}, {WGPUVertexFormat_Uint32, 8, 1}}};
    const WGPUVertexBufferLayout stream{WGPUVertexStepMode_Vertex, sizeof(Vertex), 2, attributes.data()};
    const WGPUColorTargetState color{.format = WGPUTextureFormat_RGBA32Uint, .writeMask = WGPUColorWriteMask_All};
    const WGPUFragmentState fragment{
        .module = module, .entryPoint = view_of("fragment"), .targetCount = 1, .targets = &color};
    const WGPURenderPipelineDescriptor info{
        .layout =
            device_->create_pipeline_layout({&material_layout_, 1}, {WGPUShaderStage_Vertex, 0, sizeof(Constants)}),
        .vertex = {.module = module, .entryPoint = view_of("vertex"), .bufferCount = 1, .buffers = &stream},
        .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
        .multisample = {.count = 1, .mask = ~0U},
        .fragment = &fragment};
    pipeline_ = wgpuDeviceCreateRenderPipeline(device_->handle, &info);
    wgpuPipelineLayoutRelease(info.layout);
    wgpuShaderModuleRelease(module);
  }

  Scene& scene_;
  std::shared_ptr<WgpuDevice> device_;
  WGPUTexture target_{};
  WGPUTextureView target_view_{};
  WGPUBindGroupLayout material_layout_{};
  WGPURenderPipeline pipeline_{};
  std::array<WGPUSubmissionIndex, frames_in_flight> submissions_{};
  std::uint64_t frame_ = 0;
  std::vector<WGPUBuffer> meshes_;
  std::vector<WGPUBindGroup> materials_;
};

}  // namespace

std::unique_ptr<Subject> make_wgpu(Scene& scene, const std::string& device_name) {
  std::shared_ptr<WgpuDevice> device = WgpuDevice::open(device_name);
  return device ? std::make_unique<Wgpu>(scene, std::move(device)) : nullptr;
}

}  // namespace fenceline::bench
