#include "shell/backend.hpp"

#include <fenceline/vulkan.hpp>
// GLFW declares its Vulkan functions only after Vulkan's header.
#include <GLFW/glfw3.h>

#ifdef VIEWER_HAS_METAL
#include <fenceline/metal.hpp>
#endif
#ifdef __APPLE__
#define GLFW_EXPOSE_NATIVE_COCOA
#include <GLFW/glfw3native.h>
#endif

#include "support/failure.hpp"

namespace viewer {

using namespace fenceline;

namespace {

void require_vulkan(std::string_view backend) {
  if (backend == "metal") fail("this build has no Metal backend, which needs macOS; use --backend vulkan");
}

}  // namespace

std::vector<AdapterInfo> list_adapters(std::string_view backend) {
#ifdef VIEWER_HAS_METAL
  if (backend != "vulkan") return check(metal::list_adapters());
#endif
  require_vulkan(backend);
  return check(vulkan::list_adapters());
}

Device create_device(std::string_view backend, const DeviceDesc& desc) {
#ifdef VIEWER_HAS_METAL
  if (backend != "vulkan") return check(metal::create_device(desc));
#endif
  require_vulkan(backend);
  return check(vulkan::create_device(desc));
}

Surface create_window_surface(Device& device, GLFWwindow* window, const SurfaceDesc& desc) {
#if defined(VIEWER_HAS_METAL) && defined(__APPLE__)
  if (device.info().backend == "metal") {
    return check(metal::create_surface(device, metal::add_layer(glfwGetCocoaView(window)), desc));
  }
#endif
  if (device.info().backend != "vulkan") fail("Metal can draw to a window only on macOS; use --headless");
  const auto make = [window](VkInstance instance, VkSurfaceKHR* surface) {
    return glfwCreateWindowSurface(instance, window, nullptr, surface);
  };
  return check(vulkan::create_surface(device, make, desc));
}

}  // namespace viewer
