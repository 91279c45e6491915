#include "fixture.hpp"

namespace fenceline::test {
namespace {

using seam::Fit;

class Surfaces : public OnFakeGpu {
 protected:
  // Returns whether the frame was shown.
  bool show(Surface& window) {
    Frame frame = device.begin_frame(window).value();
    if (frame.skipped()) return false;
    frame.render({.color = {{frame.backbuffer(), Color{}}}});
    frame.present().value();
    return true;
  }

  Device& device = open();
};

TEST_F(Surfaces, AWindowWithoutAreaIsSkippedAndThenResumes) {
  Surface window = create_fake_window(gpu, device, {0, 0});
  for (const Extent size : {Extent{0, 0}, Extent{120, 0}, Extent{0, 120}}) {
    window.resize(size);
    EXPECT_FALSE(show(window));
  }
  EXPECT_EQ(gpu.swapchains, 0U);
  window.resize({8, 8});
  EXPECT_TRUE(show(window));
}

TEST_F(Surfaces, OutOfDateManyTimesInARowFreesNothingEarly) {
  Surface window = create_fake_window(gpu, device, {8, 8});
  EXPECT_TRUE(show(window));
  const auto calls = retire_counter();
  gpu.acquire_answers.assign(2 * (device.frames_in_flight() + 1), Fit::out_of_date);
  while (!gpu.acquire_answers.empty()) EXPECT_FALSE(show(window));
  EXPECT_EQ(*calls, 0);
  EXPECT_EQ(gpu.waits, 0U);
  EXPECT_TRUE(show(window));
}

TEST_F(Surfaces, SuboptimalIsPresentedAndRebuiltAtMostOnce) {
  Surface window = create_fake_window(gpu, device, {8, 8});
  gpu.acquire_answers = {Fit::suboptimal};
  for (int frame = 0; frame < 5; ++frame) EXPECT_TRUE(show(window));
  EXPECT_EQ(gpu.swapchains, 2U);

  gpu.present_answers.assign(50, Fit::suboptimal);
  for (int frame = 0; frame < 50; ++frame) EXPECT_TRUE(show(window));
  EXPECT_EQ(gpu.swapchains, 3U);
  EXPECT_EQ(gpu.presents, 55U);
}

TEST_F(Surfaces, ReclaimGoesOnWhileAcquireTimesOut) {
  Surface window = create_fake_window(gpu, device, {8, 8});
  EXPECT_TRUE(show(window));
  const auto calls = retire_counter();
  gpu.acquire_answers.assign(100, std::nullopt);
  gpu.finish();
  EXPECT_FALSE(show(window));
  EXPECT_FALSE(show(window));
  EXPECT_EQ(*calls, 1);
  EXPECT_EQ(gpu.swapchains, 1U);
}

TEST_F(Surfaces, TheImageOfAnAbandonedOrFailedFrameGoesToTheNext) {
  Surface window = create_fake_window(gpu, device, {8, 8});
  EXPECT_FALSE(device.begin_frame(window)->skipped());
  gpu.failing_submits = 1;
  EXPECT_FALSE(device.begin_frame(window)->present());
  EXPECT_TRUE(show(window));
  EXPECT_EQ(gpu.acquires, 1U);

  // Or back to its swapchain, when that is replaced or dropped.
  EXPECT_FALSE(device.begin_frame(window)->skipped());
  window.set_present_mode(PresentMode::mailbox);
  EXPECT_FALSE(device.begin_frame(window)->skipped());
  EXPECT_EQ(gpu.swapchains, 2U);
}

TEST_F(Surfaces, TwoWindowsEachHaveFFramesInFlightThroughAThousandResizes) {
  std::array windows{create_fake_window(gpu, device, {8, 8}), create_fake_window(gpu, device, {8, 8})};
  const auto settled_objects = [&] {
    device.wait_idle().value();
    for (Surface& window : windows) EXPECT_TRUE(show(window));
    return gpu.live_objects;
  };
  const std::int64_t at_start = settled_objects();
  for (std::uint32_t resize = 0; resize < 1000; ++resize) {
    windows[resize % 2].resize({9 + resize, 8});
    for (Surface& window : windows) ASSERT_TRUE(show(window));
    ASSERT_EQ(gpu.unfinished(), 4U);
  }
  EXPECT_EQ(settled_objects(), at_start);
}

TEST_F(Surfaces, ASurfaceMayBeDroppedBeforeItsFrame) {
  std::optional window = create_fake_window(gpu, device, {8, 8});
  Frame frame = device.begin_frame(*window).value();
  window.reset();
  frame.render({.color = {{frame.backbuffer(), Color{}}}});
  frame.present().value();
  EXPECT_EQ(gpu.presents, 1U);
  EXPECT_EQ(gpu.live_objects, 0);
}

}  // namespace
}  // namespace fenceline::test
