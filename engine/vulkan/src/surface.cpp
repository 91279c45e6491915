#include "surface.hpp"

#include <algorithm>
#include <bit>

#include "formats.hpp"
#include "swapchain.hpp"

namespace fenceline::vulkan {
namespace {

VkPresentModeKHR choose_mode(PresentMode mode, const std::vector<VkPresentModeKHR>& offered) {
  const VkPresentModeKHR wanted = mode == PresentMode::mailbox     ? VK_PRESENT_MODE_MAILBOX_KHR
                                  : mode == PresentMode::immediate ? VK_PRESENT_MODE_IMMEDIATE_KHR
                                                                   : VK_PRESENT_MODE_FIFO_KHR;
  return std::ranges::find(offered, wanted) != offered.end() ? wanted : VK_PRESENT_MODE_FIFO_KHR;
}

// Some window systems dictate the size, and others take it from the swapchain.
VkExtent2D choose_extent(Extent size, const VkSurfaceCapabilitiesKHR& window) {
  if (window.currentExtent.width != UINT32_MAX) return window.currentExtent;
  return {std::clamp(size.width, window.minImageExtent.width, window.maxImageExtent.width),
          std::clamp(size.height, window.minImageExtent.height, window.maxImageExtent.height)};
}

}  // namespace

Result<std::unique_ptr<seam::Surface>> Surface::create(Context& context, const SurfaceMaker& make) {
  constexpr std::string_view action = "create a surface";
  const auto cannot = [&](std::string_view what) {
    return Error{ErrorCode::unavailable, std::string(context.properties.deviceName) + " cannot " + std::string(what) +
                                             "; choose another device, or render without a window"};
  };
  if (!context.can.swapchains) return cannot("present to windows");
  auto surface = std::make_unique<Surface>(context);
  FENCELINE_TRY(vulkan::create(surface->handle_, action, make, context.instance));

  VkBool32 presents = VK_FALSE;
  FENCELINE_TRY(
      check(context.vkGetPhysicalDeviceSurfaceSupportKHR(
                context.physical_device, context.queues[seam::graphics_queue].family, surface->handle_, &presents),
            action));
  if (presents == VK_FALSE) return cannot("present to this window");
  const auto offers = enumerate<VkSurfaceFormatKHR>(action, context.vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                    context.physical_device, surface->handle_);
  FENCELINE_TRY(offers);
  for (const VkSurfaceFormatKHR& offer : *offers) {
    for (const Format format : {Format::bgra8_srgb, Format::rgba8_srgb}) {
      if (offer.format != to_vulkan(format) || offer.colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) continue;
      surface->format = format;
      return surface;
    }
  }
  return cannot("show 8-bit sRGB in this window");
}

Result<std::unique_ptr<seam::Swapchain>> Surface::create_swapchain(const SurfaceDesc& desc, seam::Swapchain* old) {
  constexpr std::string_view action = "ask about a window";
  VkSurfaceCapabilitiesKHR window{};
  FENCELINE_TRY(
      check(context_.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(context_.physical_device, handle_, &window), action));
  const auto modes = enumerate<VkPresentModeKHR>(action, context_.vkGetPhysicalDeviceSurfacePresentModesKHR,
                                                 context_.physical_device, handle_);
  FENCELINE_TRY(modes);
  const VkExtent2D extent = choose_extent(desc.size, window);
  if (extent.width == 0 || extent.height == 0) return nullptr;

  // The lowest bit of each is the plain choice: no rotation, and an opaque window.
  const auto plainest = [](VkFlags offered) { return VkFlags{1} << std::countr_zero(offered); };
  const ViewFormats view_formats(format);
  VkSwapchainCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
      .surface = handle_,
      .minImageCount =
          std::min(window.minImageCount + 1, window.maxImageCount != 0 ? window.maxImageCount : UINT32_MAX),
      .imageFormat = to_vulkan(format),
      .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
      .imageExtent = extent,
      .imageArrayLayers = 1,
      .imageUsage = image_usage(format, Usage::target) & window.supportedUsageFlags,
      .preTransform = static_cast<VkSurfaceTransformFlagBitsKHR>(plainest(window.supportedTransforms)),
      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(plainest(window.supportedCompositeAlpha)),
      .presentMode = choose_mode(desc.present_mode, *modes),
      .clipped = VK_FALSE,  // so that a read-back has the pixels that another window hides
      .oldSwapchain = old != nullptr ? static_cast<Swapchain*>(old)->handle : VK_NULL_HANDLE};
  if (context_.can.plain_backbuffers) {
    info.flags = VK_SWAPCHAIN_CREATE_MUTABLE_FORMAT_BIT_KHR;
    info.pNext = view_formats.list();
  }
  return Swapchain::create(context_, info, format);
}

}  // namespace fenceline::vulkan
