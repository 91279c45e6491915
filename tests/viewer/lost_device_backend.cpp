// A viewer whose Vulkan device is lost for good at a submit that the environment chooses.
#include <atomic>
#include <cstdlib>
#include <fenceline/vulkan.hpp>

#include "shell/backend.hpp"
#include "support/failure.hpp"

namespace viewer {

namespace {

PFN_vkQueueSubmit2 real_submit = nullptr;
std::atomic<long> submits_left = 0;

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* submits, VkFence fence) {
  return --submits_left < 0 ? VK_ERROR_DEVICE_LOST : real_submit(queue, count, submits, fence);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  const PFN_vkVoidFunction real = vkGetDeviceProcAddr(device, name);
  if (std::string_view(name) != "vkQueueSubmit2") return real;
  real_submit = reinterpret_cast<PFN_vkQueueSubmit2>(real);
  return reinterpret_cast<PFN_vkVoidFunction>(submit);
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
  if (std::string_view(name) == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  return vkGetInstanceProcAddr(instance, name);
}

}  // namespace

fenceline::Device create_device(std::string_view /*backend*/, const fenceline::DeviceDesc& desc) {
  const char* submits = std::getenv("SUBMITS_BEFORE_LOSS");
  submits_left = submits ? std::strtol(submits, nullptr, 10) : 0;
  return check(fenceline::vulkan::create_device(desc, {.loader = instance_function}));
}

std::vector<fenceline::AdapterInfo> list_adapters(std::string_view /*backend*/) { fail("only --headless works here"); }

fenceline::Surface create_window_surface(fenceline::Device&, GLFWwindow*, const fenceline::SurfaceDesc&) {
  fail("only --headless works here");
}

}  // namespace viewer
