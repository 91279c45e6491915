#include "swapchain.hpp"

#include <algorithm>

#include "barriers.hpp"

namespace fenceline::vulkan {
namespace {

constexpr std::uint64_t acquire_timeout = 100'000'000;  // nanoseconds; the loop must go on when a window is hidden
constexpr std::uint64_t present_timeout = 2'000'000'000;

Result<seam::Fit> fit_of(VkResult result, std::string_view action) {
  if (result == VK_ERROR_OUT_OF_DATE_KHR) return seam::Fit::out_of_date;
  FENCELINE_TRY(check(result, action));
  return result == VK_SUBOPTIMAL_KHR ? seam::Fit::suboptimal : seam::Fit::good;
}

}  // namespace

Result<std::unique_ptr<seam::Swapchain>> Swapchain::create(Context& context, const VkSwapchainCreateInfoKHR& info,
                                                           Format format) {
  constexpr std::string_view action = "create a swapchain";
  auto swapchain = std::make_unique<Swapchain>(context);
  swapchain->size = {info.imageExtent.width, info.imageExtent.height};
  FENCELINE_TRY(
      vulkan::create(swapchain->handle, action, context.vkCreateSwapchainKHR, context.device, &info, nullptr));
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = context.queues[seam::graphics_queue].family};
  FENCELINE_TRY(vulkan::create(swapchain->pool_, action, context.vkCreateCommandPool, context.device, &pool, nullptr));
  const auto images = enumerate<VkImage>(action, context.vkGetSwapchainImagesKHR, context.device, swapchain->handle);
  FENCELINE_TRY(images);
  const TextureShape shape{.usage = Usage::target, .format = format, .size = swapchain->size};
  if (!context.can.plain_backbuffers) {
    if ((info.imageUsage & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0)
      return Error{ErrorCode::unavailable,
                   "this window's images cannot be copied to, so it needs VK_KHR_swapchain_mutable_format"};
    auto stand_in = Texture::create(context, nullptr, {shape, Category::target});
    FENCELINE_TRY(stand_in);
    swapchain->stand_in_ = std::move(*stand_in);
  }
  for (VkImage image : *images) FENCELINE_TRY(swapchain->add_image(image, shape));
  swapchain->image_count = static_cast<std::uint32_t>(images->size()) + (swapchain->stand_in_ ? 1 : 0);
  return swapchain;
}

Swapchain::~Swapchain() {
  // Without present fences, or with one that stays silent, only an idle queue says that the presentation engine is
  // done.
  const bool fenced = context_.can.present_fences && std::ranges::all_of(images_, [&](Image& image) {
                        return static_cast<bool>(wait_until_presented(image));
                      });
  if (has_presented_ && !fenced) {
    NativeQueue& queue = context_.queues[seam::graphics_queue];
    const std::lock_guard lock(queue.mutex);
    context_.vkQueueWaitIdle(queue.handle);
  }
  for (Image& image : images_) {
    (void)wait_until_presented(image);
    context_.vkDestroyFence(context_.device, image.presented, nullptr);
    context_.vkDestroySemaphore(context_.device, image.rendered, nullptr);
  }
  images_.clear();
  for (const AcquireSemaphore& semaphore : semaphores_)
    context_.vkDestroySemaphore(context_.device, semaphore.handle, nullptr);
  context_.vkDestroyCommandPool(context_.device, pool_, nullptr);
  context_.vkDestroySwapchainKHR(context_.device, handle, nullptr);
}

Result<> Swapchain::add_image(VkImage image_handle, const TextureShape& shape) {
  constexpr std::string_view action = "prepare a swapchain's image";
  auto texture = Texture::borrow(context_, image_handle, shape);
  FENCELINE_TRY(texture);
  Image& image = images_.emplace_back();
  image.texture = std::move(*texture);
  FENCELINE_TRY(context_.create_semaphore(image.rendered, VK_SEMAPHORE_TYPE_BINARY));
  if (context_.can.present_fences) {
    const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    FENCELINE_TRY(vulkan::create(image.presented, action, context_.vkCreateFence, context_.device, &fence, nullptr));
  }

  const VkCommandBufferAllocateInfo buffers{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                            VK_COMMAND_BUFFER_LEVEL_PRIMARY, 2};
  FENCELINE_TRY(
      check(context_.vkAllocateCommandBuffers(context_.device, &buffers, image.take_and_give.data()), action));
  const auto record = [&](VkCommandBuffer commands, auto steps) -> Result<> {
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    FENCELINE_TRY(check(context_.vkBeginCommandBuffer(commands, &begin), action));
    steps(commands);
    return check(context_.vkEndCommandBuffer(commands), action);
  };
  FENCELINE_TRY(record(image.take_and_give[0], [&](VkCommandBuffer commands) {
    const Texture& target = backbuffer(image);
    Barriers barriers(context_);
    barriers.change(target, target.whole(), VK_IMAGE_LAYOUT_UNDEFINED, target.resting_layout);
    barriers.apply_changes(commands);
  }));
  return record(image.take_and_give[1], [&](VkCommandBuffer commands) { record_give(commands, *image.texture); });
}

void Swapchain::record_give(VkCommandBuffer commands, const Texture& shown) const {
  Barriers barriers(context_);
  VkImageLayout layout = shown.resting_layout;
  if (stand_in_) {
    constexpr VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    barriers.change(*stand_in_, stand_in_->whole(), stand_in_->resting_layout, source);
    barriers.change(shown, shown.whole(), VK_IMAGE_LAYOUT_UNDEFINED, layout);
    barriers.apply_changes(commands);
    const VkImageSubresourceLayers color{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageCopy whole{color, {}, color, {}, {size.width, size.height, 1}};
    context_.vkCmdCopyImage(commands, stand_in_->image, source, shown.image, layout, 1, &whole);
  }
  barriers.change(shown, shown.whole(), layout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
  barriers.apply_changes(commands);
}

Result<> Swapchain::wait_until_presented(Image& image) const {
  if (!image.presenting) return {};
  const VkResult result = context_.vkWaitForFences(context_.device, 1, &image.presented, VK_TRUE, present_timeout);
  if (result != VK_SUCCESS) return error_of(result, "finish presenting");
  image.presenting = false;
  return check(context_.vkResetFences(context_.device, 1, &image.presented), "finish presenting");
}

Result<> Swapchain::choose_acquire_semaphore() {
  std::uint64_t completed = 0;
  FENCELINE_TRY(check(
      context_.vkGetSemaphoreCounterValue(context_.device, context_.queues[seam::graphics_queue].timeline, &completed),
      "acquire an image"));
  semaphore_index_ =
      std::ranges::find_if(semaphores_, [&](const auto& semaphore) { return semaphore.free_at <= completed; }) -
      semaphores_.begin();
  if (semaphore_index_ < semaphores_.size()) return {};
  AcquireSemaphore added;
  FENCELINE_TRY(context_.create_semaphore(added.handle, VK_SEMAPHORE_TYPE_BINARY));
  semaphores_.push_back(added);
  return {};
}

Result<seam::Acquired> Swapchain::acquire() {
  FENCELINE_TRY(choose_acquire_semaphore());
  const VkResult result = context_.vkAcquireNextImageKHR(
      context_.device, handle, acquire_timeout, semaphores_[semaphore_index_].handle, VK_NULL_HANDLE, &image_index_);
  const auto fit = fit_of(result, "acquire an image");
  FENCELINE_TRY(fit);
  const bool has_image = result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR;
  return seam::Acquired{has_image ? &backbuffer(images_[image_index_]) : nullptr, *fit};
}

Handover Swapchain::handover(std::uint64_t value) {
  AcquireSemaphore& acquired = semaphores_[semaphore_index_];
  acquired.free_at = value;
  const Image& image = images_[image_index_];
  return {acquired.handle, image.take_and_give[0], image.take_and_give[1], image.rendered};
}

Result<seam::Fit> Swapchain::present() {
  Image& image = images_[image_index_];
  FENCELINE_TRY(wait_until_presented(image));
  const VkSwapchainPresentFenceInfoEXT fence{VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_FENCE_INFO_EXT, nullptr, 1,
                                             &image.presented};
  const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                              .pNext = context_.can.present_fences ? &fence : nullptr,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &image.rendered,
                              .swapchainCount = 1,
                              .pSwapchains = &handle,
                              .pImageIndices = &image_index_};
  NativeQueue& queue = context_.queues[seam::graphics_queue];
  const std::lock_guard lock(queue.mutex);
  const VkResult result = context_.vkQueuePresentKHR(queue.handle, &info);
  // A present that the window turns down has still been queued.
  const bool queued = result >= VK_SUCCESS || result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_ERROR_SURFACE_LOST_KHR;
  image.presenting = queued && context_.can.present_fences;
  has_presented_ = true;
  return fit_of(result, "present");
}

}  // namespace fenceline::vulkan
