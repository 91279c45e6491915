#include "descriptor_chain.hpp"

#include <algorithm>
#include <functional>

namespace fenceline::vulkan {

DescriptorChain::~DescriptorChain() {
  for (const Pool& pool : pools_) context_.vkDestroyDescriptorPool(context_.device, pool.handle, nullptr);
}

Result<VkDescriptorSet> DescriptorChain::allocate(const SetLayout& layout) {
  Counts needed{};
  for (const BindingType type : layout.types) ++needed[static_cast<std::size_t>(type)];
  needed[0] = 1;

  for (;; ++current_) {
    const bool is_new = current_ == pools_.size();
    if (is_new) FENCELINE_TRY(add_pool());
    Pool& pool = pools_[current_];
    Counts after;
    std::ranges::transform(pool.used, needed, after.begin(), std::plus{});
    if (!std::ranges::equal(after, pool.capacity, std::less_equal{})) continue;

    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool.handle, 1,
                                           &layout.handle};
    VkDescriptorSet set{};
    const VkResult result = context_.vkAllocateDescriptorSets(context_.device, &info, &set);
    if (!is_new && (result == VK_ERROR_OUT_OF_POOL_MEMORY || result == VK_ERROR_FRAGMENTED_POOL)) continue;
    FENCELINE_TRY(check(result, "allocate a descriptor set"));
    pool.used = after;
    return set;
  }
}

void DescriptorChain::reset() {
  for (Pool& pool : pools_) {
    if (std::exchange(pool.used, {})[0] > 0) context_.vkResetDescriptorPool(context_.device, pool.handle, 0);
  }
  current_ = 0;
}

Result<> DescriptorChain::add_pool() {
  const std::uint32_t sets = sets_in_pool(context_, pools_.size());
  Pool pool{.capacity = {sets}};
  std::array<VkDescriptorPoolSize, std::tuple_size_v<Counts> - 1> sizes{};
  for (std::size_t type = 1; type < pool.capacity.size(); ++type) {
    pool.capacity[type] = std::max(2 * sets, max_bindings);  // so that any one layout fits
    sizes[type - 1] = {to_vulkan(static_cast<BindingType>(type)), pool.capacity[type]};
  }
  FENCELINE_TRY(create_pool(pool.handle, context_, sets, sizes));
  pools_.push_back(pool);
  return {};
}

}  // namespace fenceline::vulkan
