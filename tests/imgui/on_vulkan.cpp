#include <fenceline/vulkan.hpp>

#include "fixture.hpp"

namespace fenceline::imgui {

Result<Device> create_test_device(const DeviceDesc& desc) { return vulkan::create_device(desc); }

namespace {

VkResult attach_headless(VkInstance instance, VkSurfaceKHR* surface) {
  const auto create =
      reinterpret_cast<PFN_vkCreateHeadlessSurfaceEXT>(vkGetInstanceProcAddr(instance, "vkCreateHeadlessSurfaceEXT"));
  const VkHeadlessSurfaceCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
  return create != nullptr ? create(instance, &info, nullptr, surface) : VK_ERROR_EXTENSION_NOT_PRESENT;
}

using Window = Fixture;

TEST_F(Window, TranslucentColoursBlendOnItsBackbuffer) {
  Result<Surface> window = vulkan::create_surface(device, attach_headless, {.size = {side, side}});
  if (!window) GTEST_SKIP() << "the driver has no headless surfaces";
  use(window->format());
  const auto shade = [](ImDrawList& list) { list.AddRectFilled({4, 0}, {8, 8}, IM_COL32(0, 0, 0, 128)); };
  for (int turn = 0; turn < 5; ++turn) {
    Frame frame = device.begin_frame(*window).value();
    frame.render({.color = {{.target = frame.backbuffer(), .clear = Color{1, 1, 1}}}});
    renderer->render(frame, frame.backbuffer(), lay_out(shade)).value();
    Readback shown;
    frame.copy([&](CopyPass& pass) { shown = pass.read(frame.backbuffer()); });
    frame.present().value();
    const std::vector<Pixel> pixels = shown.wait_as<Pixel>().value();
    EXPECT_EQ(pixels[3], (Pixel{255, 255, 255, 255}));
    EXPECT_THAT(pixels[4], IsNear(Pixel{127, 127, 127, 255}));
  }
}

}  // namespace
}  // namespace fenceline::imgui
