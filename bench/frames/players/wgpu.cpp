// wgpu-native: prebuilt groups, push constants, queue writes for a frame's data, a dynamic offset for a draw's own
// block, and nothing bound twice in a row.
#include <cstring>

#include "wgpu_resources.hpp"

namespace fenceline::bench {
namespace {

class WgpuPlayer final : public Player {
 public:
  WgpuPlayer(WgpuDevice& device, const Plan& plan)
      : device_(device),
        plan_(plan),
        resources_(device, plan),
        calls_(
            plan, [&](Index buffer) { return resources_.buffers[buffer]; },
            [&](Index group) { return resources_.groups[group]; }),
        ring_(plan.block_count * resources_.ring_stride) {
    for (const PassPlan& pass : plan.passes) add_targets(pass);
  }

  ~WgpuPlayer() override { wait_idle(); }

  Nanoseconds frame() override {
    WGPUSubmissionIndex& submission = submissions_[frame_++ % frames_in_flight];
    const Nanoseconds waited = device_.wait_for(submission);
    for (const Index buffer : plan_.sent_buffers) write(resources_.buffers[buffer], plan_.buffers[buffer].desc.data);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device_.handle, nullptr);
    ring_offset_ = 0;
    for (Index pass = 0; pass < plan_.passes.size(); ++pass) {
      if (plan_.passes[pass].is_compute()) {
        compute(encoder, plan_.passes[pass].batches);
      } else {
        render(encoder, targets_[pass], plan_.passes[pass].batches);
      }
    }
    if (!ring_.empty()) write(resources_.ring, ring_);
    submission = device_.submit(encoder);
    return waited;
  }

  void wait_idle() override { device_.wait_idle(); }
  void read_texture(Index texture, std::span<std::byte> into) override {
    device_.read(resources_.textures[texture], into);
  }
  void read_buffer(Index buffer, std::span<std::byte> into) override { device_.read(resources_.buffers[buffer], into); }

 private:
  struct Targets {
    std::vector<WGPURenderPassColorAttachment> colors;
    WGPURenderPassDepthStencilAttachment depth{};
  };

  void add_targets(const PassPlan& pass) {
    Targets& targets = targets_.emplace_back();
    const WGPULoadOp load = pass.clears ? WGPULoadOp_Clear : WGPULoadOp_Load;
    for (const Index color : pass.colors) {
      targets.colors.push_back({.view = resources_.views[color],
                                .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                .loadOp = load,
                                .storeOp = WGPUStoreOp_Store});
    }
    if (pass.depth != no_index) targets.depth = {resources_.views[pass.depth], load, WGPUStoreOp_Store, 1};
  }

  void write(WGPUBuffer buffer, Bytes data) const {
    wgpuQueueWriteBuffer(device_.queue, buffer, 0, data.data(), data.size());
  }

  void render(WGPUCommandEncoder encoder, const Targets& targets, const std::vector<Batch>& batches) {
    const WGPURenderPassDescriptor info{
        .colorAttachmentCount = targets.colors.size(),
        .colorAttachments = targets.colors.data(),
        .depthStencilAttachment = targets.depth.view != nullptr ? &targets.depth : nullptr};
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(encoder, &info);
    Index view = no_index;
    for (const Batch& batch : batches) {
      wgpuRenderPassEncoderSetPipeline(pass, resources_.pipelines[batch.pipeline].render);
      if (std::exchange(view, batch.view) != batch.view)
        wgpuRenderPassEncoderSetBindGroup(pass, 0, resources_.groups[batch.view], 0, nullptr);
      if (batch.loop == Loop::screen) {
        wgpuRenderPassEncoderSetPushConstants(pass, wgpu_drawing_stages, 0, batch.constants.size(),
                                              batch.constants.data());
        wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
      } else {
        with_loop(batch.loop, [&]<Loop loop> { draw<loop>(pass, batch); });
      }
    }
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
  }

  template <Loop loop>
  void draw(WGPURenderPassEncoder pass, const Batch& batch) {
    Call<WGPUBuffer, WGPUBindGroup> bound;
    const auto bind_geometry = [&](const std::array<WGPUBuffer, 2>& streams, WGPUBuffer indices) {
      for (const std::uint32_t stream : {0, 1}) {
        if (std::exchange(bound.streams[stream], streams[stream]) != streams[stream])
          wgpuRenderPassEncoderSetVertexBuffer(pass, stream, streams[stream], 0, WGPU_WHOLE_SIZE);
      }
      const WGPUIndexFormat format = loop == Loop::widgets ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32;
      if (std::exchange(bound.indices, indices) != indices)
        wgpuRenderPassEncoderSetIndexBuffer(pass, indices, format, 0, WGPU_WHOLE_SIZE);
    };
    if constexpr (loop == Loop::widgets)
      bind_geometry({resources_.buffers[batch.vertices]}, resources_.buffers[batch.indices]);
    Cursor constants(batch.constants);
    Cursor blocks(batch.blocks);
    const Rect* scissor = batch.scissors.data();
    for (const auto& call : calls_[batch]) {
      if constexpr (has_scissors(loop)) {
        wgpuRenderPassEncoderSetScissorRect(pass, scissor->x, scissor->y, scissor->width, scissor->height);
        ++scissor;
      }
      if (std::exchange(bound.group, call.group) != call.group)
        wgpuRenderPassEncoderSetBindGroup(pass, 1, call.group, 0, nullptr);
      if constexpr (loop == Loop::draw_blocks) {
        std::memcpy(&ring_[ring_offset_], blocks.next(), blocks.size);
        wgpuRenderPassEncoderSetBindGroup(pass, 2, resources_.ring_group, 1, &ring_offset_);
        ring_offset_ += resources_.ring_stride;
      }
      if constexpr (loop != Loop::widgets) {
        bind_geometry(call.streams, call.indices);
        wgpuRenderPassEncoderSetPushConstants(pass, wgpu_drawing_stages, 0, constants.size, constants.next());
      }
      wgpuRenderPassEncoderDrawIndexed(pass, call.count, call.instances, call.first, call.base_vertex, 0);
    }
  }

  void compute(WGPUCommandEncoder encoder, const std::vector<Batch>& batches) const {
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, nullptr);
    for (const Batch& batch : batches) {
      wgpuComputePassEncoderSetPipeline(pass, resources_.pipelines[batch.pipeline].compute);
      Cursor constants(batch.constants);
      for (const auto& call : calls_[batch]) {
        wgpuComputePassEncoderSetBindGroup(pass, 0, call.group, 0, nullptr);
        wgpuComputePassEncoderSetPushConstants(pass, 0, constants.size, constants.next());
        wgpuComputePassEncoderDispatchWorkgroups(pass, call.count, 1, 1);
      }
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
  }

  WgpuDevice& device_;
  const Plan& plan_;
  WgpuResources resources_;
  ResolvedCalls<WGPUBuffer, WGPUBindGroup> calls_;
  std::vector<Targets> targets_;
  std::vector<std::byte> ring_;  // gathered here, and written once
  std::uint32_t ring_offset_ = 0;
  std::array<WGPUSubmissionIndex, frames_in_flight> submissions_{};
  std::uint64_t frame_ = 0;
};

}  // namespace

MakePlayer open_wgpu(const std::string& device_name) {
  const std::shared_ptr<WgpuDevice> device = WgpuDevice::open(device_name);
  if (!device) return {};
  return [device](const Plan& plan) {
    refuse_threads(plan);
    return std::make_unique<WgpuPlayer>(*device, plan);
  };
}

}  // namespace fenceline::bench
