#pragma once

#include "descriptor_chain.hpp"
#include "draws.hpp"
#include "ordering.hpp"
#include "scatter.hpp"

namespace fenceline::vulkan {

// A command buffer with its own command pool and descriptor pools, all reset together.
class alignas(64) CommandList final : public seam::MergingList {
 public:
  static Result<std::unique_ptr<seam::CommandList>> create(const Context& context, seam::Queue queue,
                                                           ScatterPipeline& scatter);
  explicit CommandList(const Context& context);
  ~CommandList() override;

  Result<> begin(seam::ScratchSource& scratch) override;
  Result<> end() override;

  void note(const seam::Use& use) override { ordering_.hazards().note(use); }

  void begin_render(const seam::RenderPass& pass) override;
  void set_viewport(Rect viewport) override;
  void set_scissor(Rect scissor) override;
  void set_stencil_reference(std::uint8_t reference) override;
  void draw(const seam::Draw& draw) override;  // in draws.cpp
  void end_render() override;

  void begin_compute(const seam::PassLabel& label) override;
  void dispatch(const seam::Dispatch& dispatch) override;
  void end_compute() override;

  void copy(const seam::CopyBatch& batch) override;  // in copies.cpp
  void read_timers(std::span<std::chrono::nanoseconds> durations) override;

  // The command buffer, for the user's own commands, which see all that came before.
  VkCommandBuffer lend();

  VkCommandBuffer handle{};
  DescriptorChain descriptor_chain;

 private:
  // Of the open render pass.
  struct Rendering {
    std::array<VkRenderingAttachmentInfo, max_color_targets> colors;
    VkRenderingAttachmentInfo depth;
    VkRenderingAttachmentInfo stencil;
    VkRenderingInfo info;
  };

  void begin_pass(const seam::PassLabel& label, VkPipelineBindPoint bind_point);
  void start_timer();
  void start_rendering(bool whole);
  void stop_holding_if_long() {
    if (writer_.holds_enough()) [[unlikely]]
      start_rendering(false);
  }
  void end_pass();
  VkRenderingAttachmentInfo attach(const seam::Subresource& target, bool clear, bool store, bool plain = false);
  void zero(const Texture& texture);
  void copy_buffers(std::span<const seam::BufferCopy> copies);
  void generate_mips(std::span<seam::Texture* const> textures, Barriers& barriers);

  const Context& context_;
  VkCommandPool pool_{};
  VkQueryPool timestamps_{};
  std::unique_ptr<seam::Buffer> ticks_;  // a copy of them, since asking for query results may wait for the whole device
  std::uint32_t timers_used_ = 0;
  Ordering ordering_;
  Writer writer_;
  Rendering rendering_{};
  std::optional<Error> error_;  // reported by end
  std::optional<std::uint32_t> timer_;
  std::vector<seam::Subresource> targets_;
  std::vector<VkBufferCopy> regions_;
  std::optional<Scatter> scatter_;  // where the queue can dispatch

  Draws draws_;
};

inline CommandList& native(seam::CommandList* list) { return *static_cast<CommandList*>(list); }

}  // namespace fenceline::vulkan
