#include "fixture.hpp"

namespace fenceline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using FrameLoop = OnFakeGpu;

TEST_F(FrameLoop, WhatFrameNRetiresIsFreedAtTheTopOfFrameNPlusF) {
  for (std::uint32_t count = 1; count <= max_frames_in_flight; ++count) {
    Device& device = open({.frames_in_flight = count});
    std::vector<std::shared_ptr<const int>> calls;
    for (std::uint32_t number = 0; number < 10; ++number) {
      Frame frame = device.begin_frame().value();
      EXPECT_EQ(gpu.unfinished(), std::min(number, count - 1));
      for (std::uint32_t earlier = 0; earlier < number; ++earlier)
        ASSERT_EQ(*calls[earlier], earlier + count <= number ? 1 : 0);
      calls.push_back(retire_counter());
      frame.present().value();
    }
    opened.reset();
    gpu.completed = {};
  }
}

TEST_F(FrameLoop, FChangesWhileRunning) {
  Device& device = open({.frames_in_flight = 4});
  for (int frame = 0; frame < 4; ++frame) device.begin_frame()->present().value();
  const auto calls = retire_counter();
  EXPECT_EQ(gpu.unfinished(), 4U);
  device.set_frames_in_flight(1);
  device.begin_frame()->present().value();
  EXPECT_EQ(gpu.unfinished(), 1U);
  EXPECT_EQ(*calls, 1);

  device.set_frames_in_flight(3);
  device.set_frames_in_flight(5);
  EXPECT_THAT(messages.take(), ElementsAre(HasSubstr("from 1 to 4, not 5")));
  for (int frame = 0; frame < 6; ++frame) device.begin_frame()->present().value();
  EXPECT_EQ(gpu.unfinished(), 3U);
}

TEST_F(FrameLoop, SkippedAndAbandonedFramesFreeNothingEarlyAndEverythingInTheEnd) {
  Device& device = open();
  const auto before_frame_0 = retire_counter();
  Surface window = create_fake_window(gpu, device, {4, 4});
  device.begin_frame(window)->present().value();
  EXPECT_EQ(*before_frame_0, 1);

  const auto calls = retire_counter();
  for (int frame = 0; frame < 6; ++frame) {
    window.resize({frame < 3 ? 4U : 0U, 4});
    EXPECT_EQ(device.begin_frame(window)->skipped(), frame >= 3);
  }
  EXPECT_EQ(*calls, 0);
  gpu.finish();
  EXPECT_TRUE(device.begin_frame(window)->skipped());
  EXPECT_EQ(*calls, 1);
}

TEST_F(FrameLoop, UploadsSubmitThemselvesWhenNoFrameDoes) {
  Device& device = open({.direct_writes = false});
  Surface minimised = create_fake_window(gpu, device, {});
  const Buffer words = Helpers(device).buffer(Usage::vertex, 1U);
  const auto background = device.upload_buffer({.usage = Usage::vertex, .data = 1U}).value();
  for (int frame = 0; frame < 2; ++frame) EXPECT_TRUE(device.begin_frame(minimised)->skipped());
  EXPECT_EQ(gpu.unfinished(seam::graphics_queue), 1U);
  EXPECT_EQ(gpu.unfinished(seam::transfer_queue), 1U);
}

TEST_F(FrameLoop, AResourceInUseOnTheTransferQueueAloneWaitsForThatQueue) {
  Device& device = open({.pooling = false, .direct_writes = false});
  auto upload = device.upload_buffer({.usage = Usage::vertex, .data = 1U}).value();
  EXPECT_FALSE(device.is_complete(upload.ticket));
  upload.resource.reset();
  for (int frame = 0; frame < 10; ++frame) device.begin_frame()->present().value();
  EXPECT_EQ(gpu.unfinished(seam::transfer_queue), 1U) << "a frame waited for an upload that it does not use";
  EXPECT_EQ(device.memory().retired, 4U);

  gpu.finish(seam::transfer_queue);
  EXPECT_TRUE(device.is_complete(upload.ticket));
  device.begin_frame()->present().value();
  EXPECT_EQ(device.memory().retired, 0U);
}

TEST_F(FrameLoop, ABackgroundUploadInSeveralPartsDoesNotWaitForItself) {
  Device& device = open({.direct_writes = false});
  const auto upload = device.upload_buffer({.usage = Usage::storage, .size = 12, .data = std::uint8_t{7}}).value();
  EXPECT_THAT(Helpers(device).contents(upload.resource), ElementsAre(7, 0, 0));
}

TEST_F(FrameLoop, AFailedSubmitLosesNoUploadAndIsNeverWaitedFor) {
  Device& device = open({.direct_writes = false});
  const Buffer words = Helpers(device).buffer(Usage::vertex, Words{1, 1});
  gpu.failing_submits = 3;  // the second frame first tries the uploads again
  EXPECT_FALSE(device.begin_frame()->present());
  device.write(words, 2U).value();
  EXPECT_FALSE(device.begin_frame()->present());
  for (int frame = 0; frame < 4; ++frame) device.begin_frame()->present().value();
  EXPECT_THAT(Helpers(device).contents(words), ElementsAre(2, 1));
}

TEST_F(FrameLoop, BackgroundUploadsWhoseSubmitFailedAreSentByALaterFrame) {
  Device& device = open({.direct_writes = false});
  auto upload = device.upload_buffer({.usage = Usage::vertex, .data = 1U}).value();
  gpu.failing_submits = 1;
  EXPECT_FALSE(device.is_complete(upload.ticket));
  upload.resource.reset();
  for (int frame = 0; frame < 4; ++frame) {
    device.begin_frame()->present().value();
    gpu.finish_all();
  }
  EXPECT_EQ(device.memory().retired, 0U);
}

TEST_F(FrameLoop, ADeleterMayDestroyMoreInReclaimAndAtShutdown) {
  Device& device = open();
  const auto retire_owner = [&] {
    device.retire([&device, owned = Helpers(device).buffer(Usage::vertex, 1U)]() mutable {
      device.retire([inner = std::move(owned)] {});
    });
  };
  retire_owner();
  device.wait_idle().value();
  EXPECT_EQ(device.memory()[Category::mesh], 0U);
  EXPECT_EQ(device.memory().retired, 0U);
  device.begin_frame()->present().value();
  retire_owner();
}

TEST_F(FrameLoop, DestroyingTwiceOrOnAnotherDeviceLeavesTheNewOccupantAlone) {
  Device& device = open();
  Helpers helpers(device);
  const BufferHandle first = helpers.buffer(Usage::vertex, 1U, "first").release();
  device.destroy(first);
  device.wait_idle().value();
  const Buffer second = helpers.buffer(Usage::vertex, 2U, "second");
  ASSERT_EQ(second.handle().index(), first.index());

  device.destroy(first);
  const BufferHandle own = second;
  device.destroy(BufferHandle(own.index(), own.generation(), own.tag() + 1));
  EXPECT_THAT(messages.take(), ElementsAre(HasSubstr("buffer \"first\" was destroyed in frame 0"),
                                           HasSubstr("belongs to another device")));
  EXPECT_THAT(helpers.contents(second), ElementsAre(2));
}

TEST_F(FrameLoop, ARecordingLeftOpenIsReportedOnceAndNeverWaitedFor) {
  Device& device = open({.open_recording_patience = {}});
  std::optional forgotten = device.begin_commands("thumbnail").value();
  const auto calls = retire_counter();
  for (int frame = 0; frame < 100; ++frame) device.begin_frame()->present().value();
  EXPECT_THAT(messages.take(), ElementsAre(testing::AllOf(HasSubstr("recording \"thumbnail\" (frame_loop_test.cpp:"),
                                                          HasSubstr("is still open"))));
  EXPECT_EQ(*calls, 0);
  forgotten.reset();
  device.wait_idle().value();
  EXPECT_EQ(*calls, 1);
}

TEST_F(FrameLoop, RecordingsWithoutFramesCannotRunAheadWithoutEnd) {
  Device& device = open();
  for (int round = 0; round < 1000; ++round) {
    Helpers(device).run([](Commands& commands) { commands.copy([](CopyPass&) {}); });
  }
  EXPECT_LT(gpu.lists, 100U);
}

using FrameLoopDeathTest = OnFakeGpu;

// NOLINTBEGIN(bugprone-use-after-move)
TEST_F(FrameLoopDeathTest, WhatHasNoDeviceLeftToTellAbortsWithASentence) {
  Device& device = open();
  Surface surface = device.create_surface({{1, 1}}).value();
  EXPECT_DEATH(device.begin_commands()->copy([&](CopyPass&) { opened.reset(); }), "dropped inside a pass");
  EXPECT_DEATH((device.retire([&] { opened.reset(); }), device.reclaim()), "one of its own callbacks");

  const Surface shown = std::move(surface);
  EXPECT_DEATH(surface.resize({}), "a Surface was used after it was moved from");
  const Device taker = std::move(device);
  EXPECT_DEATH((void)device.begin_frame(), "a Device was used after it was moved from");
  EXPECT_DEATH((void)device.info(), "moved from");
  EXPECT_DEATH((void)device.memory(), "moved from");
}
// NOLINTEND(bugprone-use-after-move)

}  // namespace
}  // namespace fenceline::test
