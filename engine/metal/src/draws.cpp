// Draws and dispatches. Setting state on an encoder autoreleases nothing, so this path opens no pool.
#include <cstring>

#include "command_list.hpp"
#include "slots.hpp"

namespace fenceline::metal {
namespace {

// The three stages have the same four calls under different names.
template <class Encoder>
struct Stage {
  void (Encoder::*set_bytes)(const void*, NS::UInteger, NS::UInteger);
  void (Encoder::*set_buffer)(const MTL::Buffer*, NS::UInteger, NS::UInteger);
  void (Encoder::*set_texture)(const MTL::Texture*, NS::UInteger);
  void (Encoder::*set_sampler)(const MTL::SamplerState*, NS::UInteger);
};
using Render = MTL::RenderCommandEncoder;
using Compute = MTL::ComputeCommandEncoder;
constexpr Stage<Render> vertex_stage{&Render::setVertexBytes, &Render::setVertexBuffer, &Render::setVertexTexture,
                                     &Render::setVertexSamplerState};
constexpr Stage<Render> fragment_stage{&Render::setFragmentBytes, &Render::setFragmentBuffer,
                                       &Render::setFragmentTexture, &Render::setFragmentSamplerState};
constexpr Stage<Compute> compute_stage{&Compute::setBytes, &Compute::setBuffer, &Compute::setTexture,
                                       &Compute::setSamplerState};

static_assert(max_constants_bytes <= 4096 && padded_for_msl(max_constants_bytes) == max_constants_bytes);

// Binds what a stage needs, but for the groups that are `bound` already.
template <auto stage, class Encoder>
void bind(Encoder& encoder, const Arguments& arguments, const seam::Invocation& call, const seam::Invocation& bound) {
  if (call.groups != bound.groups || call.slides != bound.slides) {
    // Metal binds a buffer with no length, so a shader that asks for one reads it from this table, by slot.
    std::array<std::uint32_t, buffer_slots> sizes{};
    for (const Arguments::Slot slot : arguments.slots) {
      const Group::Entry& entry = static_cast<const Group*>(call.groups[slot.group])->entries[slot.entry];
      if (entry.buffer != nullptr) sizes[slot.index] = entry.size;
      const seam::Slides& slides = call.slides[slot.group];
      const bool same_group = call.groups[slot.group] == bound.groups[slot.group];
      if (entry.buffer != nullptr && !(same_group && slides == bound.slides[slot.group]))
        (encoder.*stage.set_buffer)(entry.buffer, entry.offset + (entry.slide ? slides[*entry.slide] : 0), slot.index);
      if (same_group) continue;
      if (entry.texture != nullptr && slot.index != slot.none) (encoder.*stage.set_texture)(entry.texture, slot.index);
      if (slot.sampler != slot.none) (encoder.*stage.set_sampler)(entry.sampler, slot.sampler);
    }
    if (arguments.buffer_sizes) (encoder.*stage.set_bytes)(sizes.data(), sizeof(sizes), buffer_sizes_slot);
  }
  if (arguments.constants_bytes != 0) {
    std::array<std::byte, max_constants_bytes> padded;
    std::memcpy(padded.data(), call.constants, arguments.constants_bytes);
    (encoder.*stage.set_bytes)(padded.data(), padded_for_msl(arguments.constants_bytes), constants_slot);
  }
}

void set_pipeline(Render& encoder, const RenderPipeline& pipeline) {
  encoder.setRenderPipelineState(pipeline.state.get());
  encoder.setDepthStencilState(pipeline.depth_stencil.get());
  encoder.setCullMode(pipeline.cull);
  encoder.setFrontFacingWinding(pipeline.front);
  encoder.setDepthBias(pipeline.depth_bias, pipeline.slope_bias, 0);
}

void issue(Render& encoder, MTL::PrimitiveType primitive, const seam::Draw& draw) {
  const MTL::Buffer* indices = draw.indices.buffer != nullptr ? to_metal(draw.indices.buffer) : nullptr;
  const bool narrow = draw.index_type == IndexType::uint16;
  const MTL::IndexType index_type = narrow ? MTL::IndexTypeUInt16 : MTL::IndexTypeUInt32;

  if (draw.indirect.buffer != nullptr) {
    // Metal reads one draw a call.
    const MTL::Buffer* commands = to_metal(draw.indirect.buffer);
    for (std::uint64_t i = 0; i < draw.count; ++i) {
      if (indices != nullptr) {
        encoder.drawIndexedPrimitives(primitive, index_type, indices, draw.indices.offset, commands,
                                      draw.indirect.offset + i * sizeof(IndirectIndexedDraw));
      } else {
        encoder.drawPrimitives(primitive, commands, draw.indirect.offset + i * sizeof(IndirectDraw));
      }
    }
  } else if (indices != nullptr) {
    const std::uint64_t offset = draw.indices.offset + std::uint64_t{draw.first} * (narrow ? 2 : 4);
    encoder.drawIndexedPrimitives(primitive, draw.count, index_type, indices, offset, draw.instances, draw.base_vertex,
                                  draw.first_instance);
  } else {
    encoder.drawPrimitives(primitive, draw.first, draw.count, draw.instances, draw.first_instance);
  }
}

}  // namespace

void CommandList::draw(const seam::Draw& draw) {
  if (!render_) return;
  Render& encoder = *render_.get();
  const auto& pipeline = *static_cast<const RenderPipeline*>(draw.pipeline);
  if (bound_.pipeline != &pipeline) {
    set_pipeline(encoder, pipeline);
    bound_.pipeline = &pipeline;
    bound_.inputs = {};  // each shader has its own slots
  }
  bind<vertex_stage>(encoder, pipeline.vertex, draw, bound_.inputs);
  bind<fragment_stage>(encoder, pipeline.fragment, draw, bound_.inputs);
  bound_.inputs = draw;

  for (std::uint32_t i = 0; i < pipeline.streams; ++i) {
    const seam::BufferAt stream = draw.vertices[i];
    if (stream.buffer != bound_.vertices[i].buffer) {
      encoder.setVertexBuffer(to_metal(stream.buffer), stream.offset, first_stream_slot + i);
    } else if (stream.offset != bound_.vertices[i].offset) {
      encoder.setVertexBufferOffset(stream.offset, first_stream_slot + i);
    }
    bound_.vertices[i] = stream;
  }
  issue(encoder, pipeline.primitive, draw);
}

void CommandList::dispatch(const seam::Dispatch& dispatch) {
  if (!compute_) return;
  const auto& pipeline = *static_cast<const ComputePipeline*>(dispatch.pipeline);
  if (bound_.pipeline != &pipeline) {
    compute_->setComputePipelineState(pipeline.state.get());
    bound_ = {.pipeline = &pipeline};
  }
  bind<compute_stage>(*compute_.get(), pipeline.arguments, dispatch, bound_.inputs);
  bound_.inputs = dispatch;

  const auto [x, y, z] = dispatch.workgroups;
  if (dispatch.indirect.buffer != nullptr) {
    compute_->dispatchThreadgroups(to_metal(dispatch.indirect.buffer), dispatch.indirect.offset,
                                   pipeline.workgroup_size);
  } else {
    compute_->dispatchThreadgroups(MTL::Size(x, y, z), pipeline.workgroup_size);
  }
}

}  // namespace fenceline::metal
