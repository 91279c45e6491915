#include "buffer.hpp"

#include "allocation.hpp"

namespace fenceline::vulkan {
namespace {

// Only coherent memory is ever mapped, so nothing needs flushing. Every device has some.
VmaAllocationCreateInfo allocation_for(const Context& context, seam::Memory memory) {
  VmaAllocationCreateInfo info{.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
  if (memory == seam::Memory::device) {
    info.requiredFlags = required_of_device_memory(context);
    if (!context.can.direct_writes) return info;
  }
  const bool on_host = memory == seam::Memory::staging || memory == seam::Memory::readback;
  if (on_host) info.usage = VMA_MEMORY_USAGE_AUTO_PREFER_HOST;
  info.requiredFlags |= VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  info.flags |= VMA_ALLOCATION_CREATE_MAPPED_BIT;
  info.flags |=
      on_host ? VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT : VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT;
  return info;
}

}  // namespace

Result<std::unique_ptr<seam::Buffer>> Buffer::create(const Context& context, const seam::BufferRequest& request) {
  const bool used_by_shaders = request.memory == seam::Memory::device || request.memory == seam::Memory::dynamic;
  const std::vector<std::uint32_t>& families = context.families;
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .size = request.size,
                          .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                   VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  if (used_by_shaders) {
    info.usage |= VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                  VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  }
  if (families.size() > 1) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = families.size();
    info.pQueueFamilyIndices = families.data();
  }

  auto buffer = std::make_unique<Buffer>(context);
  VmaAllocationInfo allocated{};
  const auto find = [&](const auto& wanted, std::uint32_t& type) {
    return vmaFindMemoryTypeIndexForBufferInfo(context.allocator, &info, &wanted, &type);
  };
  const auto create = [&](const auto& wanted) {
    return vmaCreateBuffer(context.allocator, &info, &wanted, &buffer->handle, &buffer->allocation_, &allocated);
  };
  VmaAllocationCreateInfo wanted = allocation_for(context, request.memory);
  // Or VMA would put it in a block of twice its size.
  if (request.is_block && request.category == Category::mesh && request.size >= largest_block / 8)
    wanted.flags |= VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT;
  FENCELINE_TRY(
      check(allocate_within_budget(context, wanted, request.size, request.headroom, find, create), "create a buffer"));
  tag(context, buffer->allocation_, request.category);
  context.set_name(VK_OBJECT_TYPE_BUFFER, buffer->handle, request.name);
  buffer->mapped = static_cast<std::byte*>(allocated.pMappedData);
  buffer->allocated_bytes = allocated.size;
  buffer->memory = request.memory;
  const VkBufferDeviceAddressInfo address{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = buffer->handle};
  buffer->address = context.vkGetBufferDeviceAddress(context.device, &address);
  return buffer;
}

}  // namespace fenceline::vulkan
