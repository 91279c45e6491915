#include "shell/backend.hpp"

#include <fenceline/vulkan.hpp>
// GLFW declares its Vulkan functions only after Vulkan's header.
#include <GLFW/glfw3.h>

#include "support/failure.hpp"

namespace viewer {

using namespace fenceline;

namespace {

void require_vulkan(std::string_view backend) {
  if (backend == "metal") fail("this build has no Metal backend, which needs macOS; use --backend vulkan");
}

}  // namespace

std::vector<AdapterInfo> list_adapters(std::string_view backend) {
  require_vulkan(backend);
  return check(vulkan::list_adapters());
}

Device create_device(std::string_view backend, const DeviceDesc& desc) {
  require_vulkan(backend);
  return check(vulkan::create_device(desc));
}

Surface create_window_surface(Device& device, GLFWwindow* window, const SurfaceDesc& desc) {
  const auto make = [window](VkInstance instance, VkSurfaceKHR* surface) {
    return glfwCreateWindowSurface(instance, window, nullptr, surface);
  };
  return check(vulkan::create_surface(device, make, desc));
}

}  // namespace viewer
