#pragma once

#include "context.hpp"

namespace fenceline::vulkan {

// The device's one cache of compiled pipelines. Any thread may use its handle, or save it.
class PipelineCache {
 public:
  explicit PipelineCache(const Context& context) : context_(context) {}
  PipelineCache(const PipelineCache&) = delete;
  ~PipelineCache() { context_.vkDestroyPipelineCache(context_.device, handle, nullptr); }

  // Replaces it, before its first use, unless the bytes are another driver's or are refused.
  Result<> open(std::span<const std::byte> saved = {});
  [[nodiscard]] Result<std::vector<std::byte>> save() const;

  VkPipelineCache handle{};

 private:
  [[nodiscard]] bool is_from_this_driver(std::span<const std::byte> saved) const;

  const Context& context_;
};

}  // namespace fenceline::vulkan
