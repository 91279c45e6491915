#pragma once

#include "group.hpp"
#include "hazards.hpp"

namespace fenceline::vulkan {

// One form of a pipeline.
class Pipeline final : public seam::MergingPipeline {
 public:
  // These make the form as written, which owns the merged one.
  static Result<std::unique_ptr<seam::Pipeline>> create(Descriptors& descriptors, VkPipelineCache cache,
                                                        const RenderPipelineDesc& desc, const seam::Program& program);
  static Result<std::unique_ptr<seam::Pipeline>> create(Descriptors& descriptors, VkPipelineCache cache,
                                                        const ComputePipelineDesc& desc, const seam::Program& program);
  explicit Pipeline(const Context& context) : context_(context) {}
  ~Pipeline() override {
    if (!borrows_handle_) context_.vkDestroyPipeline(context_.device, handle, nullptr);
  }

  void note_addresses(Hazards& hazards) const {
    hazards.note_anything(reads_by_address, false);
    hazards.note_anything(writes_by_address, true);
  }

  VkPipeline handle{};
  VkPipelineLayout layout{};
  bool merges = false;
  VkShaderStageFlags pushed_to = 0;
  std::uint32_t pushed_bytes = 0;  // of constants; 0 if they are in its record
  std::uint32_t first_stride = 0;
  // Where its own shaders go through addresses, which may lead to any buffer.
  Phases reads_by_address = 0;
  Phases writes_by_address = 0;
  std::array<const SetLayout*, max_groups> sets{};  // of those that are bound
  unsigned bound_sets = 0;                          // a bit for each of them
  VkDescriptorSet table{};                          // null if it has no group there
  std::uint32_t table_set = 0;

 private:
  template <class Desc>
  class Builder;

  const Context& context_;
  bool borrows_handle_ = false;  // from the form as written, whose shaders needed no change
};

// What the device has for the values between stages.
[[nodiscard]] std::uint32_t stage_locations(const Context& context);

}  // namespace fenceline::vulkan
