#pragma once

#include "layouts.hpp"

namespace fenceline::vulkan {

// Descriptor pools that sets are taken from in order, that grow on demand, and that are reset all at once. Each command
// list has a chain for its transient groups.
class DescriptorChain {
 public:
  explicit DescriptorChain(const Context& context) : context_(context) {}
  DescriptorChain(const DescriptorChain&) = delete;
  ~DescriptorChain();

  Result<VkDescriptorSet> allocate(const SetLayout& layout);
  // Takes back every set. The GPU has finished with them.
  void reset();

 private:
  // Drivers need not notice that a pool is full, so the chain counts.
  struct Pool {
    VkDescriptorPool handle{};
    std::uint32_t most_sets = 0;
    std::uint32_t sets = 0;
    DescriptorCounts capacity{};
    DescriptorCounts used{};
  };

  Result<> add_pool(const SetLayout& first);

  const Context& context_;
  std::vector<Pool> pools_;
  std::size_t current_ = 0;
};

}  // namespace fenceline::vulkan
