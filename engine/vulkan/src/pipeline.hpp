#pragma once

#include "group.hpp"

namespace fenceline::vulkan {

class Pipeline final : public seam::Pipeline {
 public:
  static Result<std::unique_ptr<seam::Pipeline>> create(Descriptors& descriptors, const RenderPipelineDesc& desc,
                                                        const seam::PipelineLayout& declared);
  static Result<std::unique_ptr<seam::Pipeline>> create(Descriptors& descriptors, const ComputePipelineDesc& desc,
                                                        const seam::PipelineLayout& declared);
  explicit Pipeline(const Context& context) : context_(context) {}
  ~Pipeline() override { context_.vkDestroyPipeline(context_.device, handle, nullptr); }

  VkPipeline handle{};
  VkPipelineLayout layout{};
  VkDescriptorSet table{};  // null if it has no group there
  std::uint32_t constants_bytes = 0;
  std::uint32_t stream_count = 0;
  bool merges = false;  // whether first-instance is free to carry a draw's record
  seam::ElementSize first_stride;

 private:
  class Stages;

  const Context& context_;
};

}  // namespace fenceline::vulkan
