#include "results.hpp"

#include <fenceline/seam/text.hpp>

namespace fenceline::vulkan {

Error error_of(VkResult result, std::string_view action) {
  const auto error = [&](ErrorCode code, std::string_view cause) {
    return Error{code, seam::text("Vulkan could not ", action, " because ", cause)};
  };
  switch (result) {
    case VK_ERROR_DEVICE_LOST: return error(ErrorCode::device_lost, "the device is lost");
    case VK_ERROR_OUT_OF_HOST_MEMORY: return error(ErrorCode::out_of_memory, "host memory is exhausted");
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED: return error(ErrorCode::out_of_memory, "the device's memory budget is spent");
    case VK_ERROR_OUT_OF_POOL_MEMORY:
    case VK_ERROR_FRAGMENTED_POOL:
    case VK_ERROR_TOO_MANY_OBJECTS: return error(ErrorCode::out_of_memory, "the driver has no room for more objects");
    case VK_ERROR_SURFACE_LOST_KHR: return error(ErrorCode::unavailable, "the window is gone");
    case VK_ERROR_NATIVE_WINDOW_IN_USE_KHR: return error(ErrorCode::unavailable, "the window already has a surface");
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return error(ErrorCode::unavailable, "no Vulkan driver is installed; install your GPU's, or Mesa's lavapipe");
    default: return error(ErrorCode::unavailable, seam::text("it failed with VkResult ", static_cast<int>(result)));
  }
}

}  // namespace fenceline::vulkan
