// Good hand-written Vulkan: prebuilt sets, push constants, a dynamic offset for a draw's own block, no redundant binds,
// one command buffer for each thread, and one submit.
#include <cstring>

#include "crew.hpp"
#include "player.hpp"
#include "raw_passes.hpp"

namespace fenceline::bench {
namespace {

constexpr VkPipelineBindPoint graphics = VK_PIPELINE_BIND_POINT_GRAPHICS;
constexpr std::array<VkDeviceSize, 2> no_offsets{};

class RawPlayer final : public Player {
 public:
  RawPlayer(const PlainVulkan& vulkan, const Plan& plan)
      : vk_(vulkan),
        plan_(plan),
        resources_(vulkan, plan),
        passes_(prepare_passes(plan, resources_)),
        calls_(
            plan, [&](Index buffer) { return resources_.slots[0].buffers[buffer].handle; },
            [&](Index group) { return resources_.slots[0].sets[group]; }) {
    const std::size_t threads = plan.threaded ? passes_.size() : 1;
    for (Submit& submit : submits_) {
      submit.fence = vk_.create_fence();
      while (submit.parts.size() < threads)
        submit.buffers.push_back(submit.parts.emplace_back(vk_.create_commands()).buffer);
    }
    if (plan.threaded) crew_.emplace(threads, [this](Index thread) { record(thread, thread, thread + 1); });
  }

  ~RawPlayer() override {
    wait_idle();
    for (const Submit& submit : submits_) {
      vkDestroyFence(vk_.device, submit.fence, nullptr);
      for (const PlainCommands& part : submit.parts) vk_.destroy(part);
    }
  }

  Nanoseconds frame() override {
    slot_ = (slot_ + 1) % frames_in_flight;
    const Submit& submit = submits_[slot_];
    const Nanoseconds waited = vk_.wait_and_reset(submit.fence);
    for (const Index buffer : plan_.sent_buffers) {
      const Bytes data = plan_.buffers[buffer].desc.data;
      std::memcpy(resources_.slots[slot_].buffers[buffer].mapped, data.data(), data.size());
    }
    if (crew_) {
      crew_->run();
    } else {
      record(0, 0, passes_.size());
    }
    vk_.submit(submit.buffers, submit.fence);
    return waited;
  }

  void wait_idle() override { must(vkDeviceWaitIdle(vk_.device)); }

  void read_texture(Index texture, std::span<std::byte> into) override {
    vk_.read(resources_.textures[texture], resources_.resting_layout(texture), plan_.textures[texture].size, into);
  }

  void read_buffer(Index buffer, std::span<std::byte> into) override {
    vk_.read(resources_.slots[0].buffers[buffer], into);
  }

 private:
  struct Submit {
    VkFence fence{};
    std::vector<PlainCommands> parts;
    std::vector<VkCommandBuffer> buffers;
  };

  // A command buffer and what is bound in it, which lasts from pass to pass.
  struct Recording {
    VkCommandBuffer commands;
    const RawResources::Slot* slot;
    VkExtent2D size{};
    bool scissor_is_whole = false;
    VkPipeline pipeline{};
    VkPipelineLayout layout{};
    VkDescriptorSet view{};
    VkDescriptorSet material{};
    std::array<VkBuffer, 2> streams{};
    VkBuffer indices{};
    std::uint32_t ring_offset = 0;
  };

  void record(Index thread, Index first_pass, Index end_pass) const {
    const PlainCommands& part = submits_[slot_].parts[thread];
    vk_.begin(part);
    Recording now{part.buffer, &resources_.slots[slot_]};
    for (Index index = first_pass; index < end_pass; ++index) {
      const RawPass& pass = passes_[index];
      if (pass.before) vk_.record(now.commands, *pass.before);
      if (plan_.passes[index].is_compute()) {
        for (const Batch& batch : plan_.passes[index].batches) dispatch(now.commands, batch);
      } else {
        render(now, pass, plan_.passes[index].batches);
      }
      if (pass.after) vk_.record(now.commands, *pass.after);
    }
    must(vk_.vkEndCommandBuffer(now.commands));
  }

  void render(Recording& now, const RawPass& pass, const std::vector<Batch>& batches) const {
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = {{}, pass.size},
                               .layerCount = 1,
                               .colorAttachmentCount = count_of(pass.colors),
                               .pColorAttachments = pass.colors.data(),
                               .pDepthAttachment = pass.depth.imageView != VK_NULL_HANDLE ? &pass.depth : nullptr};
    vk_.vkCmdBeginRendering(now.commands, &info);
    if (now.size.width != pass.size.width || now.size.height != pass.size.height) {
      // Upside down, so that +Y is up.
      const auto height = static_cast<float>(pass.size.height);
      const VkViewport viewport{0, height, static_cast<float>(pass.size.width), -height, 0, 1};
      vk_.vkCmdSetViewport(now.commands, 0, 1, &viewport);
      now.size = pass.size;
      now.scissor_is_whole = false;
    }
    for (const Batch& batch : batches) {
      bind_shared(now, batch);
      if (batch.loop == Loop::screen) {
        vk_.vkCmdPushConstants(now.commands, now.layout, drawing_stages, 0, batch.constants.size(),
                               batch.constants.data());
        vk_.vkCmdDraw(now.commands, 3, 1, 0, 0);
      } else {
        with_loop(batch.loop, [&]<Loop loop> { draw<loop>(now, batch); });
      }
    }
    vk_.vkCmdEndRendering(now.commands);
  }

  void bind_shared(Recording& now, const Batch& batch) const {
    const auto [pipeline, layout] = resources_.pipelines[batch.pipeline];
    if (std::exchange(now.pipeline, pipeline) != pipeline) vk_.vkCmdBindPipeline(now.commands, graphics, pipeline);
    if (std::exchange(now.layout, layout) != layout) now.view = now.material = VK_NULL_HANDLE;
    VkDescriptorSet view = now.slot->sets[batch.view];
    if (std::exchange(now.view, view) != view)
      vk_.vkCmdBindDescriptorSets(now.commands, graphics, layout, 0, 1, &view, 0, nullptr);
    const VkRect2D whole{{}, now.size};
    if (!has_scissors(batch.loop) && !now.scissor_is_whole) vk_.vkCmdSetScissor(now.commands, 0, 1, &whole);
    now.scissor_is_whole = !has_scissors(batch.loop);
    if (batch.loop == Loop::widgets) {
      now.streams = {now.slot->buffers[batch.vertices].handle};
      now.indices = now.slot->buffers[batch.indices].handle;
      vk_.vkCmdBindVertexBuffers(now.commands, 0, 1, now.streams.data(), no_offsets.data());
      vk_.vkCmdBindIndexBuffer(now.commands, now.indices, 0, VK_INDEX_TYPE_UINT16);
    }
  }

  template <Loop loop>
  void draw(Recording& recording, const Batch& batch) const {
    Recording now = recording;  // a copy, which the driver's calls cannot touch, can stay in registers
    const std::uint32_t stream_count = plan_.pipelines[batch.pipeline].render.streams.size();
    Cursor constants(batch.constants);
    Cursor blocks(batch.blocks);
    const Rect* scissor = batch.scissors.data();
    for (const auto& call : calls_[batch]) {
      if constexpr (has_scissors(loop)) {
        const VkRect2D area{{scissor->x, scissor->y}, {scissor->width, scissor->height}};
        vk_.vkCmdSetScissor(now.commands, 0, 1, &area);
        ++scissor;
      }
      const bool new_material = std::exchange(now.material, call.group) != call.group;
      if constexpr (loop == Loop::draw_blocks) {
        const std::uint32_t offset = std::exchange(now.ring_offset, now.ring_offset + resources_.ring_stride);
        std::memcpy(now.slot->ring.mapped + offset, blocks.next(), blocks.size);
        const std::array sets{call.group, now.slot->ring_set};
        const std::uint32_t kept = new_material ? 0 : 1;
        vk_.vkCmdBindDescriptorSets(now.commands, graphics, now.layout, 1 + kept, 2 - kept, &sets[kept], 1, &offset);
      } else if (new_material) {
        vk_.vkCmdBindDescriptorSets(now.commands, graphics, now.layout, 1, 1, &call.group, 0, nullptr);
      }
      if constexpr (loop != Loop::widgets) {
        if (now.streams[0] != call.streams[0]) {
          vk_.vkCmdBindVertexBuffers(now.commands, 0, stream_count, call.streams.data(), no_offsets.data());
        } else if (now.streams[1] != call.streams[1]) {
          vk_.vkCmdBindVertexBuffers(now.commands, 1, 1, &call.streams[1], no_offsets.data());
        }
        now.streams = call.streams;
        if (std::exchange(now.indices, call.indices) != call.indices)
          vk_.vkCmdBindIndexBuffer(now.commands, call.indices, 0, VK_INDEX_TYPE_UINT32);
        vk_.vkCmdPushConstants(now.commands, now.layout, drawing_stages, 0, constants.size, constants.next());
      }
      vk_.vkCmdDrawIndexed(now.commands, call.count, call.instances, call.first, call.base_vertex, 0);
    }
    recording = now;
  }

  void dispatch(VkCommandBuffer commands, const Batch& batch) const {
    const auto [pipeline, layout] = resources_.pipelines[batch.pipeline];
    vk_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    Cursor constants(batch.constants);
    for (const auto& call : calls_[batch]) {
      vk_.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &call.group, 0, nullptr);
      vk_.vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, constants.size, constants.next());
      vk_.vkCmdDispatch(commands, call.count, 1, 1);
    }
  }

  const PlainVulkan& vk_;
  const Plan& plan_;
  RawResources resources_;
  std::vector<RawPass> passes_;
  ResolvedCalls<VkBuffer, VkDescriptorSet> calls_;
  std::array<Submit, frames_in_flight> submits_;
  std::uint32_t slot_ = 0;
  std::optional<Crew> crew_;
};

}  // namespace

MakePlayer open_raw(const std::string& device) {
  const auto vulkan = std::make_shared<PlainVulkan>(device);
  return [vulkan](const Plan& plan) { return std::make_unique<RawPlayer>(*vulkan, plan); };
}

}  // namespace fenceline::bench
