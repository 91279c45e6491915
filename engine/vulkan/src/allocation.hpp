// VMA checks a budget before it adds a block, but not before it falls back on an allocation of its own for a resource.
// So the backend picks the memory type, and checks the heap itself whenever no existing block has room.
#pragma once

#include "context.hpp"

namespace fenceline::vulkan {

// Names an allocation after its category, for VMA's JSON.
inline void tag(const Context& context, VmaAllocation allocation, Category category) {
  vmaSetAllocationName(context.allocator, allocation,
                       std::string(category_names[static_cast<std::size_t>(category)]).c_str());
}

// A full heap must not spill into slow memory unseen. An integrated GPU has none that is slow, and may call little its
// own.
inline VkMemoryPropertyFlags required_of_device_memory(const Context& context) {
  return context.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU ? 0
                                                                                 : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
}

inline bool fits_budget(const Context& context, std::uint32_t memory_type, VkDeviceSize size) {
  const VkPhysicalDeviceMemoryProperties* memory = nullptr;
  std::array<VmaBudget, VK_MAX_MEMORY_HEAPS> budgets;
  vmaGetMemoryProperties(context.allocator, &memory);
  vmaGetHeapBudgets(context.allocator, budgets.data());
  const VmaBudget& heap = budgets[memory->memoryTypes[memory_type].heapIndex];
  return heap.usage + size <= heap.budget;
}

// How VMA may get so many bytes, and leave the headroom.
inline VmaAllocationCreateFlags flags_for(const Context& context, std::uint32_t type, VkDeviceSize size,
                                          VkDeviceSize headroom) {
  if (!fits_budget(context, type, size + headroom)) return VMA_ALLOCATION_CREATE_NEVER_ALLOCATE_BIT;
  const bool block_fits = headroom == 0 || fits_budget(context, type, largest_block + headroom);
  return VMA_ALLOCATION_CREATE_WITHIN_BUDGET_BIT | (block_fits ? 0 : VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT);
}

// Tries each suitable memory type, best first. `find(info, type)` and `create(info)` are VMA's calls for the resource.
template <class Find, class Create>
VkResult allocate_within_budget(const Context& context, VmaAllocationCreateInfo wanted, VkDeviceSize size,
                                VkDeviceSize headroom, Find find, Create create) {
  VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
  wanted.memoryTypeBits = ~0U;
  for (std::uint32_t type = 0; result == VK_ERROR_OUT_OF_DEVICE_MEMORY && find(wanted, type) == VK_SUCCESS;
       wanted.memoryTypeBits &= ~(1U << type)) {
    VmaAllocationCreateInfo attempt = wanted;
    attempt.memoryTypeBits = 1U << type;
    attempt.flags |= flags_for(context, type, size, headroom);
    if ((attempt.flags & VMA_ALLOCATION_CREATE_NEVER_ALLOCATE_BIT) != 0)
      attempt.flags &= ~VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT;
    result = create(attempt);
    if (result == VK_ERROR_FEATURE_NOT_PRESENT)
      result = VK_ERROR_OUT_OF_DEVICE_MEMORY;  // it needs an allocation of its own
  }
  return result;
}

}  // namespace fenceline::vulkan
