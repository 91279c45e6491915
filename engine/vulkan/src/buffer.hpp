#pragma once

#include <fenceline/seam/merging.hpp>

#include "context.hpp"

namespace fenceline::vulkan {

class Buffer final : public seam::MergingBuffer {
 public:
  static Result<std::unique_ptr<seam::Buffer>> create(const Context& context, const seam::BufferRequest& request);
  explicit Buffer(const Context& context) : context_(context) {}
  ~Buffer() override { vmaDestroyBuffer(context_.allocator, handle, allocation_); }

  VkBuffer handle{};

  seam::Memory memory{};

 private:
  const Context& context_;
  VmaAllocation allocation_{};
};

inline const Buffer& native(const seam::BufferAt& at) { return *static_cast<const Buffer*>(at.buffer); }

}  // namespace fenceline::vulkan
