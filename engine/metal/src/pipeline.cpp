#include "features.hpp"
#include "formats.hpp"
#include "objects.hpp"
#include "shader.hpp"
#include "slots.hpp"

namespace fenceline::metal {
namespace {

// Each is in the order of the engine's enum.
constexpr std::array primitives{MTL::PrimitiveTypeTriangle, MTL::PrimitiveTypeTriangleStrip, MTL::PrimitiveTypeLine,
                                MTL::PrimitiveTypeLineStrip, MTL::PrimitiveTypePoint};
constexpr std::array cull_modes{MTL::CullModeNone, MTL::CullModeBack, MTL::CullModeFront};
constexpr std::array windings{MTL::WindingCounterClockwise, MTL::WindingClockwise};

// Metal lists these three in the engine's order.
MTL::BlendFactor factor_of(BlendFactor factor) { return static_cast<MTL::BlendFactor>(factor); }
MTL::BlendOperation operation_of(BlendOp op) { return static_cast<MTL::BlendOperation>(op); }
MTL::StencilOperation operation_of(StencilOp op) { return static_cast<MTL::StencilOperation>(op); }

void describe_streams(MTL::VertexDescriptor& descriptor, std::span<const VertexStream> streams) {
  seam::for_each_attribute(streams,
                           [&](const VertexAttribute& attribute, std::uint32_t location, std::uint32_t stream) {
                             auto* native = descriptor.attributes()->object(location);
                             native->setFormat(vertex_format(attribute.format));
                             native->setOffset(attribute.offset);
                             native->setBufferIndex(first_stream_slot + stream);
                           });
  for (std::size_t i = 0; i < streams.size(); ++i) {
    const VertexStream& stream = streams[i];
    auto* layout = descriptor.layouts()->object(first_stream_slot + i);
    layout->setStride(stream.stride);
    layout->setStepFunction(stream.per_instance ? MTL::VertexStepFunctionPerInstance
                                                : MTL::VertexStepFunctionPerVertex);
  }
}

void describe_output(MTL::RenderPipelineColorAttachmentDescriptor& attachment, const ColorOutput& output) {
  attachment.setPixelFormat(pixel_format(output.format));
  // Metal has red in the highest bit.
  MTL::ColorWriteMask mask = MTL::ColorWriteMaskNone;
  for (unsigned channel = 0; channel < 4; ++channel) {
    if ((output.write_mask >> channel & 1) != 0) mask |= MTL::ColorWriteMaskRed >> channel;
  }
  attachment.setWriteMask(mask);
  attachment.setBlendingEnabled(output.blend != Blend{});
  attachment.setSourceRGBBlendFactor(factor_of(output.blend.color.source));
  attachment.setDestinationRGBBlendFactor(factor_of(output.blend.color.target));
  attachment.setRgbBlendOperation(operation_of(output.blend.color.op));
  attachment.setSourceAlphaBlendFactor(factor_of(output.blend.alpha.source));
  attachment.setDestinationAlphaBlendFactor(factor_of(output.blend.alpha.target));
  attachment.setAlphaBlendOperation(operation_of(output.blend.alpha.op));
}

Ref<MTL::StencilDescriptor> describe_stencil(const StencilFace& face, const DepthState& depth) {
  auto descriptor = make<MTL::StencilDescriptor>();
  descriptor->setStencilCompareFunction(to_metal(face.compare));
  descriptor->setStencilFailureOperation(operation_of(face.fail));
  descriptor->setDepthFailureOperation(operation_of(face.depth_fail));
  descriptor->setDepthStencilPassOperation(operation_of(face.pass));
  descriptor->setReadMask(depth.stencil_read_mask);
  descriptor->setWriteMask(depth.stencil_write_mask);
  return descriptor;
}

// Metal allows a test only where the pass has the attachment for it.
Ref<MTL::DepthStencilState> create_depth_stencil(MTL::Device& device, const DepthState& depth) {
  const auto descriptor = make<MTL::DepthStencilDescriptor>();
  if (depth.format != Format::none) {
    descriptor->setDepthCompareFunction(to_metal(depth.compare));
    descriptor->setDepthWriteEnabled(depth.write);
  }
  if (format_info(depth.format).stencil) {
    descriptor->setFrontFaceStencil(describe_stencil(depth.stencil_front, depth).get());
    descriptor->setBackFaceStencil(describe_stencil(depth.stencil_back, depth).get());
  }
  return NS::TransferPtr(device.newDepthStencilState(descriptor.get()));
}

Arguments arguments_of(const Msl& msl, const seam::Program& program) {
  Arguments arguments{.constants_bytes = msl.constants ? program.constants_bytes : 0, .buffer_sizes = msl.buffer_sizes};
  for (const MslSlots& slots : msl.slots) {
    std::uint32_t first_entry = 0;
    for (const seam::Declaration& declaration : program.sets[slots.set])
      first_entry += declaration.binding < slots.binding ? declaration.count : 0;
    for (std::uint32_t element = 0; element < std::max(slots.resources.count, slots.samplers.count); ++element) {
      const auto slot = [&](MslSlots::Range range) {
        return element < range.count ? static_cast<std::uint8_t>(range.first + element) : Arguments::Slot::none;
      };
      arguments.slots.push_back({static_cast<std::uint8_t>(slots.set),
                                 static_cast<std::uint16_t>(first_entry + element), slot(slots.resources),
                                 slot(slots.samplers)});
    }
  }
  return arguments;
}

// Of one of a program's stages.
Result<Ref<MTL::Function>> create_function(MTL::Device& device, const seam::Program& program, std::size_t index,
                                           Arguments& arguments) {
  const seam::Stage& stage = program.stages[index];
  FENCELINE_TRY(check_capabilities(stage));
  const auto msl = index == 0 ? translate(stage) : translate(stage, program.stages[0].outputs);
  FENCELINE_TRY(msl);
  arguments = arguments_of(*msl, program);
  return compile(device, stage, *msl);
}

}  // namespace

RenderPipeline::~RenderPipeline() {
  const AutoreleasePool pool;
  state.reset();
  depth_stencil.reset();
}

ComputePipeline::~ComputePipeline() {
  const AutoreleasePool pool;
  state.reset();
}

Result<std::unique_ptr<seam::Pipeline>> Backend::create_pipeline(const RenderPipelineDesc& desc,
                                                                 const seam::Program& program) {
  const AutoreleasePool pool;
  const auto descriptor = make<MTL::RenderPipelineDescriptor>();
  if (debug_names) descriptor->setLabel(to_metal(desc.name));
  auto pipeline = std::make_unique<RenderPipeline>();
  const auto vertex = create_function(*device.get(), program, 0, pipeline->vertex);
  FENCELINE_TRY(vertex);
  descriptor->setVertexFunction(vertex->get());
  if (program.stages.size() > 1) {
    const auto fragment = create_function(*device.get(), program, 1, pipeline->fragment);
    FENCELINE_TRY(fragment);
    descriptor->setFragmentFunction(fragment->get());
  }
  if (!desc.streams.empty()) {
    const auto streams = make<MTL::VertexDescriptor>();
    describe_streams(*streams.get(), desc.streams);
    descriptor->setVertexDescriptor(streams.get());
  }
  for (std::size_t i = 0; i < desc.color.size(); ++i) {
    describe_output(*descriptor->colorAttachments()->object(i), desc.color[i]);
  }
  const MTL::PixelFormat depth_format = pixel_format(desc.depth.format);
  descriptor->setDepthAttachmentPixelFormat(depth_format);
  if (format_info(desc.depth.format).stencil) descriptor->setStencilAttachmentPixelFormat(depth_format);
  descriptor->setRasterSampleCount(desc.samples);
  descriptor->setAlphaToCoverageEnabled(desc.alpha_to_coverage);

  NS::Error* error = nullptr;
  pipeline->state = NS::TransferPtr(device->newRenderPipelineState(descriptor.get(), &error));
  pipeline->depth_stencil = create_depth_stencil(*device.get(), desc.depth);
  if (!pipeline->state || !pipeline->depth_stencil) return refused("pipeline", desc.name, error);
  pipeline->streams = static_cast<std::uint32_t>(desc.streams.size());
  pipeline->primitive = primitives[static_cast<std::size_t>(desc.topology)];
  pipeline->cull = cull_modes[static_cast<std::size_t>(desc.cull)];
  pipeline->front = windings[static_cast<std::size_t>(desc.front)];
  pipeline->depth_bias = desc.depth.bias;
  pipeline->slope_bias = desc.depth.slope_bias;
  return pipeline;
}

Result<std::unique_ptr<seam::Pipeline>> Backend::create_pipeline(const ComputePipelineDesc& desc,
                                                                 const seam::Program& program) {
  const AutoreleasePool pool;
  auto pipeline = std::make_unique<ComputePipeline>();
  const auto function = create_function(*device.get(), program, 0, pipeline->arguments);
  FENCELINE_TRY(function);
  const Workgroups size = program.workgroup_size;
  const auto descriptor = make<MTL::ComputePipelineDescriptor>();
  if (debug_names) descriptor->setLabel(to_metal(desc.name));
  descriptor->setComputeFunction(function->get());
  // MSL does not state its workgroup size, so the compiler could spend registers until that size no longer fits.
  descriptor->setMaxTotalThreadsPerThreadgroup(NS::UInteger{size.x} * size.y * size.z);

  NS::Error* error = nullptr;
  pipeline->state =
      NS::TransferPtr(device->newComputePipelineState(descriptor.get(), MTL::PipelineOptionNone, nullptr, &error));
  if (!pipeline->state) return refused("pipeline", desc.name, error);
  pipeline->workgroup_size = MTL::Size(size.x, size.y, size.z);
  return pipeline;
}

}  // namespace fenceline::metal
