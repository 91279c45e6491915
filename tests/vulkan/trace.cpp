#include "trace.hpp"

namespace fenceline::test {
namespace {

BarrierCall barriers_of(const VkDependencyInfo& info) {
  BarrierCall call;
  const auto add = [&](const auto& each, VkImage image) {
    call.push_back({each.srcStageMask, each.srcAccessMask, each.dstStageMask, each.dstAccessMask, image});
  };
  for (const auto& each : std::span(info.pMemoryBarriers, info.memoryBarrierCount)) add(each, {});
  for (const auto& each : std::span(info.pBufferMemoryBarriers, info.bufferMemoryBarrierCount)) add(each, {});
  for (const auto& each : std::span(info.pImageMemoryBarriers, info.imageMemoryBarrierCount)) add(each, each.image);
  return call;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Barrier& barrier) {
  return stream << (barrier.image != VK_NULL_HANDLE ? "image" : "memory") << std::hex << " from stages 0x"
                << barrier.source_stages << " access 0x" << barrier.source_access << " to stages 0x"
                << barrier.target_stages << " access 0x" << barrier.target_access << std::dec;
}

Trace::Trace(Shim& shim) {
  FENCELINE_REPLACE(shim, vkBeginCommandBuffer, [this](auto real, VkCommandBuffer commands, auto info) {
    recorded_[commands] = {};
    return real(commands, info);
  });
  FENCELINE_REPLACE(shim, vkCmdPipelineBarrier2, [this](auto real, VkCommandBuffer commands, auto info) {
    recorded_[commands].last_barriers.push_back(barriers_of(*info));
    real(commands, info);
  });
  const auto note_work = [this](auto real, VkCommandBuffer commands, auto... arguments) {
    add_work(commands);
    real(commands, arguments...);
  };
  FENCELINE_REPLACE(shim, vkCmdBeginRendering, note_work);
  FENCELINE_REPLACE(shim, vkCmdDispatch, note_work);
  FENCELINE_REPLACE(shim, vkCmdDispatchIndirect, note_work);
  FENCELINE_REPLACE(shim, vkCmdCopyBufferToImage, note_work);
  FENCELINE_REPLACE(shim, vkCmdCopyImageToBuffer, note_work);
  const auto note_indirect = [this](auto real, VkCommandBuffer commands, auto... arguments) {
    ++recorded_[commands].work.back().indirect_draws;
    real(commands, arguments...);
  };
  FENCELINE_REPLACE(shim, vkCmdDrawIndirect, note_indirect);
  FENCELINE_REPLACE(shim, vkCmdDrawIndexedIndirect, note_indirect);
  FENCELINE_REPLACE(shim, vkQueueSubmit2, [this](auto real, auto queue, auto count, auto infos, auto fence) {
    for (const VkSubmitInfo2& info : std::span(infos, count)) add_batch(info);
    return real(queue, count, infos, fence);
  });
}

void Trace::restart(Device& device) {
  Helpers(device).run([](Commands&) {});
  device.wait_idle().value();
  work.clear();
  batches.clear();
  last_barriers_.clear();
}

void Trace::add_work(VkCommandBuffer commands) {
  Recorded& recorded = recorded_[commands];
  recorded.work.push_back({std::exchange(recorded.last_barriers, {})});
}

void Trace::add_batch(const VkSubmitInfo2& info) {
  Batch& batch = batches.emplace_back();
  for (const auto& wait : std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount))
    batch.waits.push_back(wait.semaphore);
  for (const auto& each : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
    batch.commands.push_back(each.commandBuffer);
    const Recorded& recorded = recorded_[each.commandBuffer];
    for (const Work& next : recorded.work) {
      std::ranges::copy(next.barriers, std::back_inserter(last_barriers_));
      work.push_back({std::exchange(last_barriers_, {}), batches.size() - 1, next.indirect_draws});
    }
    std::ranges::copy(recorded.last_barriers, std::back_inserter(last_barriers_));
  }
}

}  // namespace fenceline::test
