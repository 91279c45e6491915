#include <set>

#include "shim.hpp"

namespace fenceline::test {
namespace {

class Swapchains : public OnShim {
 protected:
  void SetUp() override {
    if (!create_headless_window(open({}), {})) GTEST_SKIP() << "the driver has no headless surfaces";
    opened.reset();
  }

  void show(Surface& window, Extent size) {
    window.resize(size);
    Frame frame = opened->begin_frame(window).value();
    ASSERT_EQ(frame.size(), size);
    frame.render({.color = {{frame.backbuffer(), Color{}}}},
                 [](RenderPass& pass) { pass.set_scissor({0, 0, 4096, 4096}); });
    frame.present().value();
  }
};

TEST_F(Swapchains, TwoWindowsResizeWithoutAWaitForIdleAndLeaveNothingBehind) {
  Device& device = open();
  std::array windows{create_headless_window(device, {}).value(), create_headless_window(device, {}).value()};
  const auto live_swapchains = [&] {
    return shim.calls_to("vkCreateSwapchainKHR") - shim.calls_to("vkDestroySwapchainKHR");
  };
  const std::uint32_t resizes = size_for_run(60U, 1000U);
  for (std::uint32_t resize = 0; resize < resizes; ++resize) {
    const std::uint32_t scale_in_halves = std::array{4U, 2U, 3U}[resize % 3];
    show(windows[resize % 2], {10 * scale_in_halves, 7 * scale_in_halves});
    ASSERT_LE(live_swapchains(), 8U);
  }
  device.wait_idle().value();
  for (Surface& window : windows) EXPECT_FALSE(device.begin_frame(window)->skipped());
  EXPECT_EQ(live_swapchains(), 2U);
  EXPECT_EQ(shim.calls_to("vkCreateSwapchainKHR"), resizes);
  EXPECT_EQ(shim.calls_to("vkQueueWaitIdle") + shim.calls_to("vkDeviceWaitIdle"), 0U);
}

TEST_F(Swapchains, WithoutPresentFencesOnlyARebuildWaitsForIdle) {
  shim.hide_device_extension(VK_EXT_SWAPCHAIN_MAINTENANCE_1_EXTENSION_NAME);
  Surface window = create_headless_window(open(), {}).value();
  for (int frame = 0; frame < 10; ++frame) show(window, {8, 8});
  EXPECT_EQ(shim.calls_to("vkQueueWaitIdle"), 0U);
  for (int frame = 0; frame < 10; ++frame) show(window, {9, 9});
  EXPECT_EQ(shim.calls_to("vkQueueWaitIdle"), 1U);
}

TEST_F(Swapchains, ABackbufferIsDrawnToAsPlainWithOrWithoutTheExtension) {
  for (const bool offered : {true, false}) {
    if (!offered) shim.hide_device_extension(VK_KHR_SWAPCHAIN_MUTABLE_FORMAT_EXTENSION_NAME);
    Surface window = create_headless_window(open(), {8, 8}).value();
    for (int turn = 0; turn < 6; ++turn) {
      Frame frame = opened->begin_frame(window).value();
      frame.render({.color = {{.target = frame.backbuffer(), .clear = Color{0.2F, 0.2F, 0.2F}, .plain = true}}});
      Readback shown;
      frame.copy([&](CopyPass& pass) { shown = pass.read(frame.backbuffer()); });
      frame.present().value();
      EXPECT_THAT(shown.wait_as<Pixel>().value()[0], is_near({51, 51, 51, 255}));
    }
    EXPECT_EQ(shim.calls["vkCmdCopyImage"] > 0, !offered);
  }
}

TEST_F(Swapchains, EachImageHasItsOwnRenderFinishedSemaphoreWhateverTheirOrder) {
  // The presentation engine is replaced by empty submissions that signal and wait as it would.
  shim.hide_device_extension(VK_EXT_SWAPCHAIN_MAINTENANCE_1_EXTENSION_NAME);
  const std::array<std::uint32_t, 6> order{0, 1, 0, 0, 2, 1};
  std::size_t turn = 0;
  std::set<std::pair<std::uint32_t, VkSemaphore>> pairs;
  std::set<VkSemaphore> semaphores;
  FENCELINE_REPLACE(
      shim, vkAcquireNextImageKHR, [&](auto, auto, auto, auto, VkSemaphore acquired, auto, std::uint32_t* index) {
        *index = order.at(turn++);
        const VkSubmitInfo signal{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &acquired};
        return vkQueueSubmit(vulkan::native(*opened).queue, 1, &signal, VK_NULL_HANDLE);
      });
  FENCELINE_REPLACE(shim, vkQueuePresentKHR, [&](auto, VkQueue queue, const VkPresentInfoKHR* info) {
    pairs.emplace(*info->pImageIndices, *info->pWaitSemaphores);
    semaphores.insert(*info->pWaitSemaphores);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo wait{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, info->pWaitSemaphores, &stage};
    return vkQueueSubmit(queue, 1, &wait, VK_NULL_HANDLE);
  });
  Surface window = create_headless_window(open({}), {}).value();
  while (turn < order.size()) show(window, {8, 8});
  EXPECT_EQ(pairs.size(), 3U);
  EXPECT_EQ(semaphores.size(), 3U);
}

TEST_F(Swapchains, AnImageOutlivesItsSurfaceWhileAnotherRecordingNamesIt) {
  Device& device = open({.validate = true, .fast_paths = false});
  std::optional window = create_headless_window(device, {8, 8}).value();
  std::optional frame = device.begin_frame(*window).value();
  Commands part = device.begin_commands().value();
  part.render({.color = {{frame->backbuffer(), Color{}}}}, [&](RenderPass&) {
    frame.reset();
    window.reset();
    EXPECT_EQ(shim.calls_to("vkDestroySwapchainKHR"), 0U);
  });
  part = device.begin_commands().value();
  EXPECT_EQ(shim.calls_to("vkDestroySwapchainKHR"), 1U);
}

TEST_F(Swapchains, TheDeviceMayBeDroppedUnderAnOpenFrame) {
  Surface window = create_headless_window(open(), {8, 8}).value();
  Frame frame = opened->begin_frame(window).value();
  frame.render({.color = {{frame.backbuffer(), Color{}}}});
  opened.reset();
  EXPECT_EQ(shim.live_objects, 0);
  EXPECT_FALSE(frame.present());
}

TEST_F(Swapchains, AFailedRebuildIsAnErrorAndTheNextFrameWorks) {
  Device& device = open();
  Surface window = create_headless_window(device, {}).value();
  show(window, {8, 8});
  window.resize({9, 9});
  shim.fault = [](std::string_view name) {
    return name == "vkCreateSwapchainKHR" ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
  };
  EXPECT_FALSE(device.begin_frame(window));
  shim.fault = {};
  show(window, {9, 9});
}

}  // namespace
}  // namespace fenceline::test
