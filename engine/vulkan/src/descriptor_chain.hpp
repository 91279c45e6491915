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
  // Sets, then descriptors of each BindingType. Drivers need not notice that a pool is full, so the chain counts.
  using Counts = std::array<std::uint32_t, binding_type_count>;

  struct Pool {
    VkDescriptorPool handle{};
    Counts capacity{};
    Counts used{};
  };

  Result<> add_pool();

  const Context& context_;
  std::vector<Pool> pools_;
  std::size_t current_ = 0;
};

}  // namespace fenceline::vulkan
