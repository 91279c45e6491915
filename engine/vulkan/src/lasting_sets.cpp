#include "lasting_sets.hpp"

#include <algorithm>

namespace fenceline::vulkan {

LastingSets::LastingSets(const Context& context) : context_(context) {}

LastingSets::~LastingSets() {
  for (const auto& [_, pools] : pools_) {
    for (const Pool& pool : pools) context_.vkDestroyDescriptorPool(context_.device, pool.handle, nullptr);
  }
}

Result<LastingSets::Set> LastingSets::allocate(const SetLayout& layout) {
  Pools& pools = pools_[&layout];
  if (pools.empty() || pools.front().in_use == pools.front().capacity) FENCELINE_TRY(add_pool(pools, layout));
  Pool& pool = pools.front();
  Set set{.pool = &pool};
  if (pool.spare.empty()) {
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool.handle, 1,
                                           &layout.handle};
    FENCELINE_TRY(
        create(set.handle, "allocate a descriptor set", context_.vkAllocateDescriptorSets, context_.device, &info));
  } else {
    set.handle = pool.spare.back();
    pool.spare.pop_back();
  }
  pool.idle_rounds = 0;
  if (++pool.in_use == pool.capacity) pools.splice(pools.end(), pools, pool.place);
  return set;
}

void LastingSets::free(const Set& set) {
  Pool& pool = *set.pool;
  pool.spare.push_back(set.handle);
  if (pool.in_use-- == pool.capacity) pool.siblings->splice(pool.siblings->begin(), *pool.siblings, pool.place);
}

void LastingSets::free_idle(std::uint32_t patience) {
  for (auto& [_, pools] : pools_) {
    pools.remove_if([&](Pool& pool) {
      if (pool.in_use > 0 || ++pool.idle_rounds <= patience) return false;
      context_.vkDestroyDescriptorPool(context_.device, pool.handle, nullptr);
      return true;
    });
  }
}

Result<> LastingSets::add_pool(Pools& pools, const SetLayout& layout) {
  constexpr std::uint32_t usual_descriptors = 16;  // a pool holds fewer sets that have more
  const std::uint32_t weight = 1 + std::ranges::max(layout.counts) / usual_descriptors;
  Pool pool{.siblings = &pools, .capacity = std::max(sets_in_pool(context_, pools.size()) / weight, 1U)};
  DescriptorCounts counts = layout.counts;
  for (std::uint32_t& count : counts) count *= pool.capacity;
  FENCELINE_TRY(create_pool(pool.handle, context_, pool.capacity, counts));
  pools.push_front(std::move(pool));
  pools.front().place = pools.begin();
  return {};
}

}  // namespace fenceline::vulkan
