#pragma once

#include "barriers.hpp"
#include "descriptor_chain.hpp"
#include "draws.hpp"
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
  void begin_pass(const seam::PassLabel& label, VkPipelineBindPoint bind_point);
  void end_pass();
  VkRenderingAttachmentInfo attach(const seam::Subresource& target, bool clear, bool store, bool plain = false);
  void zero(const Texture& texture);
  void copy_buffers(std::span<const seam::BufferCopy> copies);
  void generate_mips(std::span<seam::Texture* const> textures);

  const Context& context_;
  VkCommandPool pool_{};
  VkQueryPool timestamps_{};
  std::unique_ptr<seam::Buffer> ticks_;  // a copy of them, since asking for query results may wait for the whole device
  std::uint32_t timers_used_ = 0;
  Barriers barriers_;
  std::optional<Error> error_;  // reported by end
  std::optional<std::uint32_t> timer_;
  std::vector<seam::Subresource> targets_;
  std::vector<VkBufferCopy> regions_;
  std::optional<Scatter> scatter_;  // where the queue can dispatch
  bool dispatched_ = false;
  Draws draws_;
};

inline CommandList& native(seam::CommandList* list) { return *static_cast<CommandList*>(list); }

}  // namespace fenceline::vulkan
