// PlainVulkan's command buffers, barriers, submits and read-backs.
#include <cstring>

#include "plain_vulkan.hpp"

namespace fenceline::bench {
namespace {

VkBufferImageCopy region_of(VkDeviceSize offset, Extent size) {
  return {offset, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {size.width, size.height, 1}};
}

}  // namespace

void PlainBarrier::change(const PlainTexture& texture, VkImageLayout from, VkImageLayout to) {
  changes.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                     .srcStageMask = scope.stages,
                     .srcAccessMask = scope.writes,
                     .dstStageMask = scope.stages,
                     .dstAccessMask = scope.reads | scope.writes,
                     .oldLayout = from,
                     .newLayout = to,
                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                     .image = texture.image,
                     .subresourceRange = {texture.aspect, 0, 1, 0, 1}});
}

PlainCommands PlainVulkan::create_commands() const {
  PlainCommands commands;
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                     VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, family_};
  must(vkCreateCommandPool(device, &pool, nullptr, &commands.pool));
  const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, commands.pool,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  must(vkAllocateCommandBuffers(device, &buffer, &commands.buffer));
  return commands;
}

VkFence PlainVulkan::create_fence() const {
  const VkFenceCreateInfo info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
  VkFence fence{};
  must(vkCreateFence(device, &info, nullptr, &fence));
  return fence;
}

Nanoseconds PlainVulkan::wait_and_reset(VkFence fence) const {
  const Nanoseconds waited = time([&] { must(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX)); });
  must(vkResetFences(device, 1, &fence));
  return waited;
}

void PlainVulkan::begin(const PlainCommands& commands) const {
  must(vkResetCommandPool(device, commands.pool, 0));
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  must(vkBeginCommandBuffer(commands.buffer, &info));
}

void PlainVulkan::record(VkCommandBuffer commands, const PlainBarrier& barrier) const {
  const auto& [stages, writes, reads] = barrier.scope;
  const VkMemoryBarrier2 memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, stages, writes, stages, reads | writes};
  const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                              .memoryBarrierCount = 1,
                              .pMemoryBarriers = &memory,
                              .imageMemoryBarrierCount = static_cast<std::uint32_t>(barrier.changes.size()),
                              .pImageMemoryBarriers = barrier.changes.data()};
  vkCmdPipelineBarrier2(commands, &info);
}

void PlainVulkan::copy(VkCommandBuffer commands, const PlainBuffer& from, VkDeviceSize offset, const PlainTexture& to,
                       Extent size) const {
  const VkBufferImageCopy region = region_of(offset, size);
  vkCmdCopyBufferToImage(commands, from.handle, to.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

void PlainVulkan::submit(std::span<const VkCommandBuffer> commands, VkFence fence) const {
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = static_cast<std::uint32_t>(commands.size()),
                          .pCommandBuffers = commands.data()};
  must(vkQueueSubmit(queue_, 1, &info, fence));
}

void PlainVulkan::run_now(const std::function<void(VkCommandBuffer)>& fill) const {
  const PlainCommands commands = create_commands();
  begin(commands);
  fill(commands.buffer);
  must(vkEndCommandBuffer(commands.buffer));
  submit({&commands.buffer, 1}, VK_NULL_HANDLE);
  must(vkQueueWaitIdle(queue_));
  destroy(commands);
}

void PlainVulkan::read_back(std::span<std::byte> into,
                            const std::function<void(VkCommandBuffer, VkBuffer)>& copy_out) const {
  const PlainBuffer readback =
      create_buffer(into.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT, VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT);
  run_now([&](VkCommandBuffer commands) {
    copy_out(commands, readback.handle);
    record(commands, {{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT}});
  });
  std::memcpy(into.data(), readback.mapped, into.size());
  destroy(readback);
}

void PlainVulkan::read(const PlainBuffer& buffer, std::span<std::byte> into) const {
  read_back(into, [&](VkCommandBuffer commands, VkBuffer readback) {
    record(commands, {});
    const VkBufferCopy region{0, 0, into.size()};
    vkCmdCopyBuffer(commands, buffer.handle, readback, 1, &region);
  });
}

void PlainVulkan::read(const PlainTexture& texture, VkImageLayout layout, Extent size,
                       std::span<std::byte> into) const {
  read_back(into, [&](VkCommandBuffer commands, VkBuffer readback) {
    const auto change = [&](VkImageLayout from, VkImageLayout to) {
      PlainBarrier barrier;
      barrier.change(texture, from, to);
      record(commands, barrier);
    };
    change(layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy region = region_of(0, size);
    vkCmdCopyImageToBuffer(commands, texture.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, readback, 1, &region);
    change(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, layout);
  });
}

}  // namespace fenceline::bench
