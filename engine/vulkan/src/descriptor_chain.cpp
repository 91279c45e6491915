#include "descriptor_chain.hpp"

#include <algorithm>
#include <functional>

namespace fenceline::vulkan {

DescriptorChain::~DescriptorChain() {
  for (const Pool& pool : pools_) context_.vkDestroyDescriptorPool(context_.device, pool.handle, nullptr);
}

Result<VkDescriptorSet> DescriptorChain::allocate(const SetLayout& layout) {
  for (;; ++current_) {
    const bool is_new = current_ == pools_.size();
    if (is_new) FENCELINE_TRY(add_pool(layout));
    Pool& pool = pools_[current_];
    DescriptorCounts after;
    std::ranges::transform(pool.used, layout.counts, after.begin(), std::plus{});
    if (pool.sets == pool.most_sets || !std::ranges::equal(after, pool.capacity, std::less_equal{})) continue;

    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool.handle, 1,
                                           &layout.handle};
    VkDescriptorSet set{};
    const VkResult result = context_.vkAllocateDescriptorSets(context_.device, &info, &set);
    if (!is_new && (result == VK_ERROR_OUT_OF_POOL_MEMORY || result == VK_ERROR_FRAGMENTED_POOL)) continue;
    FENCELINE_TRY(check(result, "allocate a descriptor set"));
    pool.used = after;
    ++pool.sets;
    return set;
  }
}

void DescriptorChain::reset() {
  for (Pool& pool : pools_) {
    pool.used = {};
    if (std::exchange(pool.sets, 0) > 0) context_.vkResetDescriptorPool(context_.device, pool.handle, 0);
  }
  current_ = 0;
}

Result<> DescriptorChain::add_pool(const SetLayout& first) {
  Pool pool{.most_sets = sets_in_pool(context_, pools_.size())};
  for (const VkDescriptorType type :
       {VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC}) {
    pool.capacity[type] = std::max(2 * pool.most_sets, first.counts[type]);
  }
  FENCELINE_TRY(create_pool(pool.handle, context_, pool.most_sets, pool.capacity));
  pools_.push_back(pool);
  return {};
}

}  // namespace fenceline::vulkan
