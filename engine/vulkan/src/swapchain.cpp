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
  for (VkImage image : *images) FENCELINE_TRY(swapchain->add_image(image, format));
  swapchain->image_count = static_cast<std::uint32_t>(images->size());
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

Result<> Swapchain::add_image(VkImage image_handle, Format format) {
  constexpr std::string_view action = "prepare a swapchain's image";
  auto texture = Texture::borrow(context_, image_handle, {.usage = Usage::target, .format = format, .size = size});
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
  const std::array layouts{VK_IMAGE_LAYOUT_UNDEFINED, image.texture->resting_layout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
  Barriers barriers(context_);
  for (std::size_t step = 0; step < 2; ++step) {
    VkCommandBuffer commands = image.take_and_give[step];
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    FENCELINE_TRY(check(context_.vkBeginCommandBuffer(commands, &begin), action));
    barriers.change(*image.texture, image.texture->whole(), layouts[step], layouts[step + 1]);
    barriers.apply_changes(commands);
    FENCELINE_TRY(check(context_.vkEndCommandBuffer(commands), action));
  }
  return {};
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
  return seam::Acquired{has_image ? images_[image_index_].texture.get() : nullptr, *fit};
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
