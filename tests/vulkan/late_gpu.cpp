#include "late_gpu.hpp"

namespace fenceline::test {

LateGpu::LateGpu(Shim& shim, Queues queues) {
  show_families(shim, static_cast<std::uint32_t>(queues));
  hold_submissions(shim);
}

void LateGpu::let_one_go(std::size_t queue) {
  const std::lock_guard lock(mutex_);
  if (!held_[queue].empty()) send_oldest(held_[queue]);
}

std::size_t LateGpu::awaited_transfers() {
  const std::lock_guard lock(mutex_);
  return awaited_transfers_;
}

void LateGpu::show_families(Shim& shim, std::uint32_t count) {
  FENCELINE_REPLACE(shim, vkGetPhysicalDeviceQueueFamilyProperties,
                    [count](auto real, auto adapter, std::uint32_t* listed, VkQueueFamilyProperties* families) {
                      *listed = count;
                      if (families == nullptr) return;
                      std::uint32_t first_only = 1;
                      real(adapter, &first_only, families);
                      if (count == 2) families[1] = {VK_QUEUE_TRANSFER_BIT, 1, 0, {1, 1, 1}};
                    });
  FENCELINE_REPLACE(shim, vkCreateDevice, [](auto real, auto adapter, auto* info, auto* allocator, auto* device) {
    VkDeviceCreateInfo one_queue = *info;
    one_queue.queueCreateInfoCount = 1;
    return real(adapter, &one_queue, allocator, device);
  });
  FENCELINE_REPLACE(shim, vkGetDeviceQueue, [this](auto real, auto device, auto family, auto, VkQueue* queue) {
    real(device, 0, 0, &real_queue_);
    *queue = reinterpret_cast<VkQueue>(&held_[family]);
  });
  FENCELINE_REPLACE(shim, vkCreateCommandPool, [](auto real, auto device, auto* info, auto* allocator, auto* pool) {
    VkCommandPoolCreateInfo first_family = *info;
    first_family.queueFamilyIndex = 0;
    return real(device, &first_family, allocator, pool);
  });
}

void LateGpu::hold_submissions(Shim& shim) {
  FENCELINE_REPLACE(shim, vkQueueSubmit2, [this](auto real, VkQueue queue, auto, const VkSubmitInfo2* submit, auto) {
    const auto copy = [](const auto* first, std::uint32_t count) { return std::vector(first, first + count); };
    const std::lock_guard lock(mutex_);
    real_submit_ = real;
    reinterpret_cast<Held*>(queue)->push_back({copy(submit->pWaitSemaphoreInfos, submit->waitSemaphoreInfoCount),
                                               copy(submit->pCommandBufferInfos, submit->commandBufferInfoCount),
                                               copy(submit->pSignalSemaphoreInfos, submit->signalSemaphoreInfoCount)});
    return VK_SUCCESS;
  });
  FENCELINE_REPLACE(shim, vkWaitSemaphores,
                    [this](auto real, auto device, const VkSemaphoreWaitInfo* wait, auto timeout) {
                      std::unique_lock lock(mutex_);
                      send_up_to(*wait->pSemaphores, *wait->pValues);
                      lock.unlock();
                      return real(device, wait, timeout);
                    });
}

void LateGpu::send_oldest(Held& held) {
  const auto& [waits, lists, signals] = held.front();
  for (const VkSemaphoreSubmitInfo& wait : waits) awaited_transfers_ += send_up_to(wait.semaphore, wait.value);
  const VkSubmitInfo2 submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                             .waitSemaphoreInfoCount = static_cast<std::uint32_t>(waits.size()),
                             .pWaitSemaphoreInfos = waits.data(),
                             .commandBufferInfoCount = static_cast<std::uint32_t>(lists.size()),
                             .pCommandBufferInfos = lists.data(),
                             .signalSemaphoreInfoCount = static_cast<std::uint32_t>(signals.size()),
                             .pSignalSemaphoreInfos = signals.data()};
  EXPECT_EQ(real_submit_(real_queue_, 1, &submit, VK_NULL_HANDLE), VK_SUCCESS);
  held.pop_front();
}

std::size_t LateGpu::send_up_to(VkSemaphore timeline, std::uint64_t value) {
  const auto is_awaited = [&](const Submission& submission) {
    return submission.signals.back().semaphore == timeline && submission.signals.back().value <= value;
  };
  std::size_t sent = 0;
  for (Held& held : held_) {
    for (; !held.empty() && is_awaited(held.front()); ++sent) send_oldest(held);
  }
  return sent;
}

}  // namespace fenceline::test
