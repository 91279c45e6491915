// SDL's GPU API: constants and blocks are pushed to each stage that reads them, nothing is bound twice in a row, and
// each frame has a fence.
#include "sdl3_resources.hpp"

namespace fenceline::bench {
namespace {

class SdlPlayer final : public Player {
 public:
  SdlPlayer(SdlDevice device, const Plan& plan)
      : owner_(std::move(device)),
        device_(owner_.get()),
        plan_(plan),
        resources_(device_, plan),
        calls_(
            plan, [&](Index buffer) { return resources_.buffers[buffer]; },
            [&](Index group) { return &resources_.groups[group]; }) {
    for (const PassPlan& pass : plan.passes) add_targets(pass);
  }

  ~SdlPlayer() override {
    wait_idle();
    for (SDL_GPUFence* fence : fences_) SDL_ReleaseGPUFence(device_, fence);
  }

  Nanoseconds frame() override {
    SDL_GPUFence*& fence = fences_[frame_++ % frames_in_flight];
    // The wait also reclaims, so SDL's own time is understated by that much.
    const Nanoseconds waited = time([&] {
      if (fence != nullptr) SDL_WaitForGPUFences(device_, true, &fence, 1);
    });
    SDL_ReleaseGPUFence(device_, fence);
    commands_ = SDL_AcquireGPUCommandBuffer(device_);
    resources_.upload_streamed(commands_);
    for (Index pass = 0; pass < plan_.passes.size(); ++pass) {
      if (plan_.passes[pass].is_compute()) {
        for (const Batch& batch : plan_.passes[pass].batches) dispatch(batch);
      } else {
        render(targets_[pass], plan_.passes[pass].batches);
      }
    }
    fence = SDL_SubmitGPUCommandBufferAndAcquireFence(commands_);
    return waited;
  }

  void wait_idle() override { SDL_WaitForGPUIdle(device_); }

  void read_texture(Index texture, std::span<std::byte> into) override {
    const Extent size = plan_.textures[texture].size;
    download(device_, {.texture = resources_.textures[texture], .w = size.width, .h = size.height, .d = 1}, into);
  }

  void read_buffer(Index buffer, std::span<std::byte> into) override {
    download(device_, SDL_GPUBufferRegion{resources_.buffers[buffer], 0, count_of(into)}, into);
  }

 private:
  using Group = SdlResources::Group;
  using Pipeline = SdlResources::Pipeline;

  struct Targets {
    std::vector<SDL_GPUColorTargetInfo> colors;
    SDL_GPUDepthStencilTargetInfo depth{};
  };

  void add_targets(const PassPlan& pass) {
    Targets& targets = targets_.emplace_back();
    const SDL_GPULoadOp load = pass.clears ? SDL_GPU_LOADOP_CLEAR : SDL_GPU_LOADOP_LOAD;
    for (const Index color : pass.colors)
      targets.colors.push_back({.texture = resources_.textures[color], .load_op = load});
    if (pass.depth == no_index) return;
    targets.depth = {resources_.textures[pass.depth], 1, load, SDL_GPU_STOREOP_STORE, SDL_GPU_LOADOP_DONT_CARE,
                     SDL_GPU_STOREOP_DONT_CARE};
  }

  void render(const Targets& targets, const std::vector<Batch>& batches) const {
    SDL_GPURenderPass* pass = SDL_BeginGPURenderPass(commands_, targets.colors.data(), count_of(targets.colors),
                                                     targets.depth.texture != nullptr ? &targets.depth : nullptr);
    Index view = no_index;
    for (const Batch& batch : batches) {
      const Pipeline& pipeline = resources_.pipelines[batch.pipeline];
      SDL_BindGPUGraphicsPipeline(pass, pipeline.render);
      if (std::exchange(view, batch.view) != batch.view)
        bind(pass, pipeline, SdlResources::view_slot, resources_.groups[batch.view]);
      if (batch.loop == Loop::screen) {
        push(pipeline, SdlResources::constants_slot, batch.constants);
        SDL_DrawGPUPrimitives(pass, 3, 1, 0, 0);
      } else {
        with_loop(batch.loop, [&]<Loop loop> { draw<loop>(pass, pipeline, batch); });
      }
    }
    SDL_EndGPURenderPass(pass);
  }

  void push(const Pipeline& pipeline, SdlResources::Slot slot, Bytes data) const {
    if (pipeline.vertex[slot]) SDL_PushGPUVertexUniformData(commands_, slot, data.data(), data.size());
    if (pipeline.fragment[slot]) SDL_PushGPUFragmentUniformData(commands_, slot, data.data(), data.size());
  }

  void bind(SDL_GPURenderPass* pass, const Pipeline& pipeline, SdlResources::Slot slot, const Group& group) const {
    if (!group.textures.empty()) SDL_BindGPUFragmentSamplers(pass, 0, group.textures.data(), count_of(group.textures));
    if (!group.block.empty()) push(pipeline, slot, group.block);
  }

  template <Loop loop>
  void draw(SDL_GPURenderPass* pass, const Pipeline& pipeline, const Batch& batch) const {
    const std::uint32_t stream_count = plan_.pipelines[batch.pipeline].render.streams.size();
    Call<SDL_GPUBuffer*, const Group*> bound;
    const auto bind_geometry = [&](const std::array<SDL_GPUBuffer*, 2>& streams, SDL_GPUBuffer* indices) {
      const std::array<SDL_GPUBufferBinding, 3> bindings{{{streams[0]}, {streams[1]}, {indices}}};
      if (std::exchange(bound.streams, streams) != streams)
        SDL_BindGPUVertexBuffers(pass, 0, bindings.data(), stream_count);
      if (std::exchange(bound.indices, indices) != indices) {
        SDL_BindGPUIndexBuffer(pass, &bindings[2],
                               loop == Loop::widgets ? SDL_GPU_INDEXELEMENTSIZE_16BIT : SDL_GPU_INDEXELEMENTSIZE_32BIT);
      }
    };
    if constexpr (loop == Loop::widgets)
      bind_geometry({resources_.buffers[batch.vertices]}, resources_.buffers[batch.indices]);
    Cursor constants(batch.constants);
    Cursor blocks(batch.blocks);
    const Rect* scissor = batch.scissors.data();
    for (const auto& call : calls_[batch]) {
      if constexpr (has_scissors(loop)) {
        const SDL_Rect area{scissor->x, scissor->y, static_cast<int>(scissor->width),
                            static_cast<int>(scissor->height)};
        SDL_SetGPUScissor(pass, &area);
        ++scissor;
      }
      if (std::exchange(bound.group, call.group) != call.group)
        bind(pass, pipeline, SdlResources::own_block_slot, *call.group);
      if constexpr (loop == Loop::draw_blocks)
        push(pipeline, SdlResources::own_block_slot, {blocks.next(), blocks.size});
      if constexpr (loop != Loop::widgets) {
        bind_geometry(call.streams, call.indices);
        push(pipeline, SdlResources::constants_slot, {constants.next(), constants.size});
      }
      SDL_DrawGPUIndexedPrimitives(pass, call.count, call.instances, call.first, call.base_vertex, 0);
    }
  }

  // SDL binds what a dispatch writes as the pass begins, so each needs a pass of its own.
  void dispatch(const Batch& batch) const {
    SDL_GPUComputePipeline* pipeline = resources_.pipelines[batch.pipeline].compute;
    Cursor constants(batch.constants);
    for (const auto& call : calls_[batch]) {
      const SDL_GPUStorageBufferReadWriteBinding written{call.group->storage};
      SDL_GPUComputePass* pass = SDL_BeginGPUComputePass(commands_, nullptr, 0, &written, 1);
      SDL_BindGPUComputePipeline(pass, pipeline);
      SDL_PushGPUComputeUniformData(commands_, SdlResources::constants_slot, constants.next(), constants.size);
      SDL_DispatchGPUCompute(pass, call.count, 1, 1);
      SDL_EndGPUComputePass(pass);
    }
  }

  SdlDevice owner_;
  SDL_GPUDevice* device_;
  const Plan& plan_;
  SdlResources resources_;
  ResolvedCalls<SDL_GPUBuffer*, const Group*> calls_;
  std::vector<Targets> targets_;
  std::array<SDL_GPUFence*, frames_in_flight> fences_{};
  std::uint64_t frame_ = 0;
  SDL_GPUCommandBuffer* commands_ = nullptr;
};

}  // namespace

// Each plan gets a new device. SDL keeps every descriptor set that it has made, and lavapipe maps memory for each, so
// one device for all plans would exhaust the process's mappings.
MakePlayer open_sdl3(const std::string& device_name) {
  return [device_name](const Plan& plan) {
    refuse_threads(plan);
    SdlDevice device = open_sdl_device(device_name);
    if (!device) throw CannotPlay("it cannot run on this device");
    return std::make_unique<SdlPlayer>(std::move(device), plan);
  };
}

}  // namespace fenceline::bench
