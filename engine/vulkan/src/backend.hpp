#pragma once

#include <atomic>

#include "formats.hpp"
#include "group.hpp"
#include "pipeline_cache.hpp"
#include "scatter.hpp"

namespace fenceline::vulkan {

class Backend final : public seam::Backend {
 public:
  static Result<std::unique_ptr<seam::Backend>> create(std::unique_ptr<Context> context);
  explicit Backend(std::unique_ptr<Context> context);

  [[nodiscard]] bool supports(Format format, Usage usage, std::uint32_t samples) const override;
  [[nodiscard]] seam::FormatAbilities abilities(Format format) const override;

  Result<std::unique_ptr<seam::Buffer>> create_buffer(const seam::BufferRequest& request) override;
  Result<std::unique_ptr<seam::Texture>> create_texture(const seam::TextureRequest& request) override;
  std::unique_ptr<seam::Group> create_group() override;
  Result<std::unique_ptr<seam::Pipeline>> create_pipeline(const RenderPipelineDesc& desc,
                                                          const seam::Program& program) override;
  Result<std::unique_ptr<seam::Pipeline>> create_pipeline(const ComputePipelineDesc& desc,
                                                          const seam::Program& program) override;
  Result<std::unique_ptr<seam::CommandList>> create_command_list(seam::Queue queue) override;

  Result<std::vector<std::byte>> save_pipeline_cache() override { return pipeline_cache_.save(); }
  void load_pipeline_cache(std::span<const std::byte> saved) override { (void)pipeline_cache_.open(saved); }
  void free_idle_pools(std::uint32_t patience) override { descriptors_.lasting_sets.free_idle(patience); }
  Result<> submit(const seam::Submission& submission) override;
  Result<std::uint64_t> completed(seam::Queue queue) override;
  Result<> wait(seam::Queue queue, std::uint64_t value) override;

  [[nodiscard]] std::vector<HeapReport> heaps() override;
  [[nodiscard]] std::string allocator_json() override;

  [[nodiscard]] Context& context() const { return *context_; }

 private:
  void refresh_budgets(std::chrono::milliseconds unless_newer_than);

  std::unique_ptr<Context> context_;
  FormatSupport formats_;
  Descriptors descriptors_;
  PipelineCache pipeline_cache_;
  ScatterPipeline scatter_;
  std::array<std::vector<VkCommandBufferSubmitInfo>, seam::queue_count> submitted_lists_;
  std::atomic<std::chrono::steady_clock::time_point> budgets_refreshed_;
  std::atomic<std::uint32_t> frame_index_ = 0;
};

}  // namespace fenceline::vulkan
