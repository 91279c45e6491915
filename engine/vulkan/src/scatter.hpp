// Many small buffer copies as one dispatch. A region of vkCmdCopyBuffer costs a discrete GPU about 2 microseconds, and
// its driver a tenth of that; a row of a table that a compute shader works through costs next to nothing.
#pragma once

#include "buffer.hpp"

namespace fenceline::vulkan {

// The device's pipeline, made at its first use.
class ScatterPipeline {
 public:
  explicit ScatterPipeline(const Context& context) : context_(context) {}
  ScatterPipeline(const ScatterPipeline&) = delete;
  ~ScatterPipeline();

  Result<> prepare();

  VkPipelineLayout layout{};
  VkPipeline handle{};

 private:
  const Context& context_;
  std::mutex mutex_;
};

// The tables of one command list.
class Scatter {
 public:
  Scatter(const Context& context, ScatterPipeline& pipeline) : context_(context), pipeline_(pipeline) {}

  [[nodiscard]] static bool takes(const seam::BufferCopy& copy) {
    return copy.size <= 4096 && (copy.source.offset | copy.target.offset | copy.size) % 4 == 0;
  }

  // The list's last recording has run.
  void reset() { rows_used_ = 0; }
  // Records those of the copies that it takes.
  Result<> record(VkCommandBuffer commands, std::span<const seam::BufferCopy> copies);

 private:
  struct Row {
    VkDeviceAddress source;
    VkDeviceAddress target;
    std::uint64_t word_count;
  };
  static_assert(sizeof(Row) == 24, "scatter.comp reads it");
  static constexpr std::size_t rows_per_table = 2048;

  const Context& context_;
  ScatterPipeline& pipeline_;
  std::vector<std::unique_ptr<seam::Buffer>> tables_;
  std::size_t rows_used_ = 0;
};

}  // namespace fenceline::vulkan
