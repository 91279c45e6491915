// The render encoder.
#include <algorithm>

#include "commands.hpp"

namespace fenceline::model {
namespace {

struct RenderEncoder : MTL::RenderCommandEncoder, Encoder {
  void begin(const MTL::RenderPassDescriptor& pass);
  void draw(MTL::PrimitiveType primitive, seam::Draw call);

  // Checks an attachment's texture against the others.
  seam::Subresource attach(const Ref<MTL::Texture>& attachment, UInteger level, UInteger slice, bool resolve = false) {
    auto& texture = commands->use<Texture>(attachment.get());
    require((texture.usage & MTL::TextureUsageRenderTarget) != 0, "an attachment lacks the render target usage");
    const seam::Subresource image = texture.image(level, slice);
    const TextureShape& shape = image.texture->shape;
    require(shape.type != TextureType::volume, "the model cannot render to a 3D texture");
    if (samples == 0) std::tie(size, samples) = std::pair(mip_size(shape.size, image.mip), shape.samples);
    require(mip_size(shape.size, image.mip) == size && shape.samples == (resolve ? 1 : samples),
            "attachments differ in size or samples");
    return image;
  }

  [[nodiscard]] seam::BufferAt indices(const MTL::Buffer* buffer, UInteger offset, MTL::IndexType type,
                                       UInteger count) const {
    const UInteger width = type == MTL::IndexTypeUInt16 ? 2 : 4;
    return commands->use<Buffer>(buffer).at(offset, count * width, width, "an index buffer");
  }

  Extent size{};
  std::uint32_t samples = 0;
  std::vector<Format> colors;
  Format depth{};
  Format stencil{};

  const RenderPipelineState* pipeline = nullptr;
  const DepthStencilState* tests = nullptr;
  RasterState raster;
  float bias = 0;
  float slope_bias = 0;
  ArgumentTable vertex{*this};
  ArgumentTable fragment{*this};
};

void RenderEncoder::begin(const MTL::RenderPassDescriptor& pass) {
  std::vector<seam::ColorTarget> targets;
  for (const auto& color : pass.colors.items) {
    if (!color.target) continue;
    seam::ColorTarget& target = targets.emplace_back(attach(color.target, color.mip, color.layer));
    colors.push_back(engine_format(color.target->pixelFormat()));
    target.plain = colors.back() != target.target.texture->shape.format;
    require(!format_info(colors.back()).depth, "a colour attachment has a depth format");
    target.store = color.store == MTL::StoreActionStore || color.store == MTL::StoreActionStoreAndMultisampleResolve;
    const auto [r, g, b, a] = color.clear;
    if (color.load == MTL::LoadActionClear) target.clear = {r, g, b, a};
    if (color.load == MTL::LoadActionDontCare) target.clear = {1, 0, 1, 1};  // undefined, so make it show

    const bool resolves =
        color.store == MTL::StoreActionMultisampleResolve || color.store == MTL::StoreActionStoreAndMultisampleResolve;
    require(resolves == static_cast<bool>(color.resolve), "a resolve texture and a resolving store action go together");
    if (!resolves) continue;
    target.resolve = attach(color.resolve, color.resolve_mip, color.resolve_layer, true);
    require(samples > 1 && color.resolve->pixelFormat() == color.target->pixelFormat() &&
                !format_info(colors.back()).integer,
            "only multisampled colours that are not integers resolve, and only to their own format");
  }

  seam::DepthTarget depth_target;
  if (pass.depth.target) {
    depth_target = {.target = attach(pass.depth.target, pass.depth.mip, pass.depth.layer),
                    .store = pass.depth.store == MTL::StoreActionStore};
    depth = depth_target.target.texture->shape.format;
    require(format_info(depth).depth, "the depth attachment needs a depth format");
    if (pass.depth.load != MTL::LoadActionLoad)
      depth_target.clear = pass.depth.load == MTL::LoadActionClear ? static_cast<float>(pass.depth.clear) : 0.5F;
  }
  if (pass.stencil.target) {
    require(format_info(depth).stencil && pass.stencil.target.get() == pass.depth.target.get(),
            "the stencil attachment must be the depth attachment's texture, and have stencil");
    require(pass.stencil.store == pass.depth.store && pass.stencil.mip == pass.depth.mip &&
                pass.stencil.layer == pass.depth.layer,
            "the model stores depth and stencil alike");
    stencil = depth;
    if (pass.stencil.load != MTL::LoadActionLoad)
      depth_target.clear_stencil = static_cast<std::uint8_t>(pass.stencil.clear);
  }
  require(samples != 0, "a render pass has no attachment");

  const auto& counters = pass.counters.items[0];
  const Timer timer = commands->timer(counters.samples, counters.start, counters.end);
  record([=, extent = size](Run& run) { run.list().begin_render({run.label(timer), extent, targets, depth_target}); });
  last_step = [](Run& run) { run.list().end_render(); };
}

void RenderEncoder::draw(MTL::PrimitiveType primitive, seam::Draw call) {
  require(pipeline != nullptr, "a draw has no pipeline state");
  require(call.count != 0 && call.instances != 0, "a draw is empty");
  auto& state = live<RenderPipelineState>(pipeline);
  raster.primitive = primitive;
  if (tests != nullptr) {
    raster.depth = live<DepthStencilState>(tests).state;
    require(depth != Format::none || (raster.depth.compare == Compare::always && !raster.depth.write),
            "a depth test needs a depth attachment");
    require(stencil != Format::none || !tests->uses_stencil, "a stencil test needs a stencil attachment");
  }
  raster.depth.bias = bias;
  raster.depth.slope_bias = slope_bias;

  for (std::size_t i = 0; i < state.streams.size(); ++i) {
    // How far indices and indirect commands reach, only the GPU knows.
    const auto& stream = state.streams[i];
    UInteger last = stream.per_instance ? UInteger{call.first_instance} + call.instances - 1
                                        : UInteger{call.first} + call.count - 1;
    if (call.indirect.buffer != nullptr || (call.indices.buffer != nullptr && !stream.per_instance)) last = 0;
    call.vertices.at(i) = vertex.vertices(stream.slot, last * stream.stride + stream.reach);
  }
  Inputs inputs;
  vertex.gather(*state.vertex, state.program, inputs);
  if (state.fragment) fragment.gather(*state.fragment, state.program, inputs);
  record([call, inputs, &state, now = raster](Run& run) {
    seam::Draw whole = call;
    static_cast<seam::Invocation&>(whole) = run.invoke(state.variant(now), state.program, inputs);
    whole.indirect = call.indirect;
    run.track(call.indirect, seam::phase::indirect);
    run.track(call.indices, seam::phase::vertex);
    for (const seam::BufferAt stream : call.vertices) run.track(stream, seam::phase::vertex);
    run.list().draw(whole);
  });
}

IndexType index_type_of(MTL::IndexType type) {
  return type == MTL::IndexTypeUInt16 ? IndexType::uint16 : IndexType::uint32;
}

}  // namespace
}  // namespace fenceline::model

namespace MTL {

namespace model = fenceline::model;
using model::narrow;
using model::open;
using model::RenderEncoder;
using model::require;

RenderCommandEncoder* CommandBuffer::renderCommandEncoder(const RenderPassDescriptor* descriptor) {
  auto* encoder = model::begin_encoder<RenderEncoder>(this);
  if (encoder != nullptr) encoder->begin(model::live<RenderPassDescriptor>(descriptor));
  return encoder;
}

void RenderCommandEncoder::setRenderPipelineState(const RenderPipelineState* state) {
  auto& encoder = open<RenderEncoder>(this);
  const auto& pipeline = encoder.commands->use<model::RenderPipelineState>(state);
  require(std::ranges::equal(pipeline.colors, encoder.colors, {}, &fenceline::ColorOutput::format) &&
              pipeline.depth == encoder.depth && pipeline.stencil == encoder.stencil &&
              pipeline.samples == encoder.samples,
          "a pipeline state's formats or samples are not those of its pass");
  encoder.pipeline = &pipeline;
}

void RenderCommandEncoder::setDepthStencilState(const DepthStencilState* state) {
  auto& encoder = open<RenderEncoder>(this);
  encoder.tests = &encoder.commands->use<model::DepthStencilState>(state);
}

void RenderCommandEncoder::setCullMode(CullMode mode) { open<RenderEncoder>(this).raster.cull = mode; }
void RenderCommandEncoder::setFrontFacingWinding(Winding winding) { open<RenderEncoder>(this).raster.front = winding; }

void RenderCommandEncoder::setDepthBias(float bias, float slope, float clamp) {
  require(clamp == 0, "the model cannot clamp a depth bias");
  auto& encoder = open<RenderEncoder>(this);
  encoder.bias = bias;
  encoder.slope_bias = slope;
}

void RenderCommandEncoder::setStencilReferenceValue(std::uint32_t reference) {
  open<RenderEncoder>(this).record(
      [=](model::Run& run) { run.list().set_stencil_reference(static_cast<std::uint8_t>(reference)); });
}

void RenderCommandEncoder::setViewport(Viewport viewport) {
  require(viewport.znear == 0 && viewport.zfar == 1, "the model's depth runs from 0 to 1");
  const fenceline::Rect rect{static_cast<std::int32_t>(viewport.originX), static_cast<std::int32_t>(viewport.originY),
                             static_cast<std::uint32_t>(viewport.width), static_cast<std::uint32_t>(viewport.height)};
  open<RenderEncoder>(this).record([=](model::Run& run) { run.list().set_viewport(rect); });
}

void RenderCommandEncoder::setScissorRect(ScissorRect scissor) {
  auto& encoder = open<RenderEncoder>(this);
  require(scissor.x + scissor.width <= encoder.size.width && scissor.y + scissor.height <= encoder.size.height,
          "overrun: a scissor reaches outside the attachments");
  const fenceline::Rect rect{static_cast<std::int32_t>(scissor.x), static_cast<std::int32_t>(scissor.y),
                             narrow(scissor.width), narrow(scissor.height)};
  encoder.record([=](model::Run& run) { run.list().set_scissor(rect); });
}

void RenderCommandEncoder::setVertexBytes(const void* bytes, UInteger length, UInteger index) {
  open<RenderEncoder>(this).vertex.set_bytes(bytes, length, index);
}

void RenderCommandEncoder::setVertexBuffer(const Buffer* buffer, UInteger offset, UInteger index) {
  open<RenderEncoder>(this).vertex.set_buffer(buffer, offset, index);
}

void RenderCommandEncoder::setVertexBufferOffset(UInteger offset, UInteger index) {
  open<RenderEncoder>(this).vertex.set_offset(offset, index);
}

void RenderCommandEncoder::setVertexTexture(const Texture* texture, UInteger index) {
  open<RenderEncoder>(this).vertex.set_texture(texture, index);
}

void RenderCommandEncoder::setVertexSamplerState(const SamplerState* sampler, UInteger index) {
  open<RenderEncoder>(this).vertex.set_sampler(sampler, index);
}

void RenderCommandEncoder::setFragmentBytes(const void* bytes, UInteger length, UInteger index) {
  open<RenderEncoder>(this).fragment.set_bytes(bytes, length, index);
}

void RenderCommandEncoder::setFragmentBuffer(const Buffer* buffer, UInteger offset, UInteger index) {
  open<RenderEncoder>(this).fragment.set_buffer(buffer, offset, index);
}

void RenderCommandEncoder::setFragmentTexture(const Texture* texture, UInteger index) {
  open<RenderEncoder>(this).fragment.set_texture(texture, index);
}

void RenderCommandEncoder::setFragmentSamplerState(const SamplerState* sampler, UInteger index) {
  open<RenderEncoder>(this).fragment.set_sampler(sampler, index);
}

void RenderCommandEncoder::drawPrimitives(PrimitiveType primitive, UInteger first, UInteger count, UInteger instances,
                                          UInteger first_instance) {
  open<RenderEncoder>(this).draw(primitive, {.count = narrow(count),
                                             .instances = narrow(instances),
                                             .first = narrow(first),
                                             .first_instance = narrow(first_instance)});
}

void RenderCommandEncoder::drawPrimitives(PrimitiveType primitive, const Buffer* indirect, UInteger indirect_offset) {
  auto& encoder = open<RenderEncoder>(this);
  fenceline::seam::Draw call{.count = 1};
  call.indirect = encoder.commands->use<model::Buffer>(indirect).at(indirect_offset, 16, 4, "an indirect draw");
  encoder.draw(primitive, call);
}

void RenderCommandEncoder::drawIndexedPrimitives(PrimitiveType primitive, UInteger count, IndexType type,
                                                 const Buffer* indices, UInteger offset, UInteger instances,
                                                 NS::Integer base_vertex, UInteger first_instance) {
  auto& encoder = open<RenderEncoder>(this);
  encoder.draw(primitive, {.indices = encoder.indices(indices, offset, type, count),
                           .index_type = model::index_type_of(type),
                           .count = narrow(count),
                           .instances = narrow(instances),
                           .base_vertex = static_cast<std::int32_t>(base_vertex),
                           .first_instance = narrow(first_instance)});
}

void RenderCommandEncoder::drawIndexedPrimitives(PrimitiveType primitive, IndexType type, const Buffer* indices,
                                                 UInteger offset, const Buffer* indirect, UInteger indirect_offset) {
  auto& encoder = open<RenderEncoder>(this);
  fenceline::seam::Draw call{
      .indices = encoder.indices(indices, offset, type, 1), .index_type = model::index_type_of(type), .count = 1};
  call.indirect = encoder.commands->use<model::Buffer>(indirect).at(indirect_offset, 20, 4, "an indirect draw");
  encoder.draw(primitive, call);
}

}  // namespace MTL
