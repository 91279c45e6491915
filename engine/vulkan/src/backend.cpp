#include "backend.hpp"

#include <algorithm>

#include "adapter.hpp"
#include "buffer.hpp"
#include "command_list.hpp"
#include "swapchain.hpp"

namespace fenceline::vulkan {
namespace {

constexpr std::chrono::milliseconds budget_lifetime(100);

// Up to one timeline semaphore and one of a swapchain.
struct Semaphores {
  void add(VkSemaphore semaphore, std::uint64_t value = 0) {
    infos[count++] = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, semaphore, value,
                      VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
  }

  std::array<VkSemaphoreSubmitInfo, seam::queue_count + 1> infos{};  // and one for a swapchain
  std::uint32_t count = 0;
};

VkSubmitInfo2 batch_of(const Semaphores& waits, std::span<const VkCommandBufferSubmitInfo> lists,
                       const Semaphores& signals) {
  return {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
          .waitSemaphoreInfoCount = waits.count,
          .pWaitSemaphoreInfos = waits.infos.data(),
          .commandBufferInfoCount = static_cast<std::uint32_t>(lists.size()),
          .pCommandBufferInfos = lists.data(),
          .signalSemaphoreInfoCount = signals.count,
          .pSignalSemaphoreInfos = signals.infos.data()};
}

Limits limits_of(const Context& context) {
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  return {.texture_size = std::min({limits.maxImageDimension2D, limits.maxImageDimensionCube,
                                    limits.maxFramebufferWidth, limits.maxFramebufferHeight}),
          .volume_size = limits.maxImageDimension3D,
          .texture_layers = limits.maxImageArrayLayers,
          .workgroups = std::ranges::min(limits.maxComputeWorkGroupCount),
          .buffer_bytes = context.largest_allocation,
          .uniform_binding_bytes = limits.maxUniformBufferRange,
          .storage_binding_bytes = limits.maxStorageBufferRange,
          .workgroup_invocations = limits.maxComputeWorkGroupInvocations,
          .workgroup_size = std::to_array(limits.maxComputeWorkGroupSize),
          .shared_bytes = limits.maxComputeSharedMemorySize,
          .attribute_locations = limits.maxVertexInputAttributes,
          .stage_locations = stage_locations(context),
          .cube_arrays = context.features.imageCubeArray != VK_FALSE};
}

}  // namespace

Backend::Backend(std::unique_ptr<Context> context)
    : context_(std::move(context)),
      formats_(*context_),
      descriptors_(*context_),
      pipeline_cache_(*context_),
      scatter_(*context_) {
  info = {"vulkan", info_of(context_->properties), limits_of(*context_), context_->can.direct_writes,
          context_->can.transfer_queue};
  merges_draws = true;
}

Result<std::unique_ptr<seam::Backend>> Backend::create(std::unique_ptr<Context> context) {
  auto backend = std::make_unique<Backend>(std::move(context));
  FENCELINE_TRY(backend->descriptors_.table.open());
  FENCELINE_TRY(backend->pipeline_cache_.open());
  return backend;
}

bool Backend::supports(Format format, Usage usage, std::uint32_t samples) const {
  return formats_.supports(format, usage, samples);
}

seam::FormatAbilities Backend::abilities(Format format) const { return formats_.abilities(format); }

Result<std::unique_ptr<seam::Buffer>> Backend::create_buffer(const seam::BufferRequest& request) {
  refresh_budgets(budget_lifetime);
  return Buffer::create(*context_, request);
}

Result<std::unique_ptr<seam::Texture>> Backend::create_texture(const seam::TextureRequest& request) {
  refresh_budgets(budget_lifetime);
  auto texture = Texture::create(*context_, &descriptors_.table, request);
  FENCELINE_TRY(texture);
  return std::move(*texture);
}

std::unique_ptr<seam::Group> Backend::create_group() { return std::make_unique<Group>(descriptors_); }

Result<std::unique_ptr<seam::Pipeline>> Backend::create_pipeline(const RenderPipelineDesc& desc,
                                                                 const seam::Program& program) {
  return Pipeline::create(descriptors_, pipeline_cache_.handle, desc, program);
}

Result<std::unique_ptr<seam::Pipeline>> Backend::create_pipeline(const ComputePipelineDesc& desc,
                                                                 const seam::Program& program) {
  return Pipeline::create(descriptors_, pipeline_cache_.handle, desc, program);
}

Result<std::unique_ptr<seam::CommandList>> Backend::create_command_list(seam::Queue queue) {
  return CommandList::create(*context_, queue, scatter_);
}

Result<> Backend::submit(const seam::Submission& submission) {
  NativeQueue& queue = context_->queues[submission.queue];
  std::vector<VkCommandBufferSubmitInfo>& lists = submitted_lists_[submission.queue];
  const auto add_list = [&](VkCommandBuffer list) {
    lists.push_back({VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, list});
  };
  Semaphores waits;
  Semaphores signals;
  lists.clear();
  descriptors_.table.publish();

  for (const seam::Queue other : seam::all_queues) {
    if (submission.after[other] != 0) waits.add(context_->queues[other].timeline, submission.after[other]);
  }
  // Lists that do not use the swapchain's image go in a batch of their own, which does not wait for it.
  const std::size_t early_count = submission.swapchain != nullptr ? submission.lists_without_swapchain : 0;
  Semaphores early_waits;
  if (early_count > 0) std::swap(waits, early_waits);
  for (seam::CommandList* list : submission.lists.first(early_count)) add_list(native(list).handle);

  std::optional<Handover> handover;
  if (submission.swapchain != nullptr) {
    handover = static_cast<Swapchain*>(submission.swapchain)->handover(submission.value);
    waits.add(handover->acquired);
    signals.add(handover->rendered);
    add_list(handover->take);
  }
  for (seam::CommandList* list : submission.lists.subspan(early_count)) add_list(native(list).handle);
  if (handover) add_list(handover->give);
  signals.add(queue.timeline, submission.value);

  const Semaphores none;
  const std::array both{batch_of(early_waits, std::span(lists).first(early_count), none),
                        batch_of(waits, std::span(lists).subspan(early_count), signals)};
  const auto batches = std::span(both).last(early_count > 0 ? 2 : 1);
  const std::lock_guard lock(queue.mutex);
  return check(context_->vkQueueSubmit2(queue.handle, static_cast<std::uint32_t>(batches.size()), batches.data(),
                                        VK_NULL_HANDLE),
               "submit");
}

Result<std::uint64_t> Backend::completed(seam::Queue queue) {
  constexpr std::string_view action = "ask how far the GPU is";
  std::uint64_t value = 0;
  FENCELINE_TRY(
      check(context_->vkGetSemaphoreCounterValue(context_->device, context_->queues[queue].timeline, &value), action));
  if (value == UINT64_MAX) return error_of(VK_ERROR_DEVICE_LOST, action);  // how some drivers release all waiters
  return value;
}

Result<> Backend::wait(seam::Queue queue, std::uint64_t value) {
  const VkSemaphoreWaitInfo wanted{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                   .semaphoreCount = 1,
                                   .pSemaphores = &context_->queues[queue].timeline,
                                   .pValues = &value};
  return check(context_->vkWaitSemaphores(context_->device, &wanted, UINT64_MAX), "wait for the GPU");
}

// A new frame index makes VMA ask the driver for its budgets. That can take milliseconds while another thread
// allocates, so it is left to those who need the answer, and no frame pays for it.
void Backend::refresh_budgets(std::chrono::milliseconds unless_newer_than) {
  const auto now = std::chrono::steady_clock::now();
  if (now - budgets_refreshed_.load() < unless_newer_than) return;
  budgets_refreshed_ = now;
  vmaSetCurrentFrameIndex(context_->allocator, ++frame_index_);
}

std::vector<HeapReport> Backend::heaps() {
  refresh_budgets({});
  const VkPhysicalDeviceMemoryProperties* memory = nullptr;
  std::array<VmaBudget, VK_MAX_MEMORY_HEAPS> budgets{};
  vmaGetMemoryProperties(context_->allocator, &memory);
  vmaGetHeapBudgets(context_->allocator, budgets.data());
  std::vector<HeapReport> heaps(memory->memoryHeapCount);
  for (std::size_t heap = 0; heap < heaps.size(); ++heap) {
    heaps[heap] = {.used = budgets[heap].usage,
                   .budget = budgets[heap].budget,
                   .reserved = budgets[heap].statistics.blockBytes,
                   .device_local = (memory->memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0,
                   .estimated = !context_->can.memory_budget};
  }
  return heaps;
}

std::string Backend::allocator_json() {
  char* built = nullptr;
  vmaBuildStatsString(context_->allocator, &built, VK_TRUE);
  std::string json = built;
  vmaFreeStatsString(context_->allocator, built);
  return json;
}

}  // namespace fenceline::vulkan
