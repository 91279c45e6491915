// A frame's work waits for the window's image only from the first use of the backbuffer on.
#include "trace.hpp"

namespace fenceline::test {
namespace {

class Acquiring : public Traced {
 protected:
  void SetUp() override {
    FENCELINE_REPLACE(shim, vkAcquireNextImageKHR,
                      [this](auto real, auto device, auto swapchain, auto timeout, VkSemaphore signal, auto... rest) {
                        acquired_ = signal;
                        return real(device, swapchain, timeout, signal, rest...);
                      });
    if (!create_headless_window(open_traced(), {})) GTEST_SKIP() << "the driver has no headless surfaces";
  }

  // Runs enough frames to use each command list again. `check` gets the batch that waits, which holds back later ones.
  void run_frames(const std::function<void(Frame&)>& record, const std::function<void(std::size_t)>& check) {
    Surface window = create_headless_window(*opened, {8, 8}).value();
    const Texture offscreen = Helpers(*opened).target({8, 8});
    offscreen_ = offscreen;
    for (int turn = 0; turn < 4 && !HasFailure(); ++turn) {
      trace.restart(*opened);
      Frame frame = opened->begin_frame(window).value();
      record(frame);
      frame.present().value();
      const auto waits = [&](const Batch& batch) { return std::ranges::count(batch.waits, acquired_) > 0; };
      ASSERT_EQ(std::ranges::count_if(trace.batches, waits), 1);
      check(std::ranges::find_if(trace.batches, waits) - trace.batches.begin());
    }
  }

  // For frames that start with one offscreen pass, and then use the backbuffer.
  void expect_only_the_first_pass_ahead(std::size_t work, const std::function<void(Frame&)>& record) {
    run_frames(record, [&](std::size_t waiting) {
      ASSERT_EQ(trace.work.size(), work);
      EXPECT_LT(trace.work[0].batch, waiting);
      EXPECT_GE(trace.work[1].batch, waiting);
    });
  }

  void draw_offscreen(Commands& commands) const { clear(commands, offscreen_); }
  static void clear(Commands& commands, TextureHandle target) { commands.render({.color = {{target, Color{}}}}); }

 private:
  VkSemaphore acquired_{};
  TextureHandle offscreen_{};
};
FENCELINE_IN_BOTH_MODES(Acquiring);

TEST_P(Acquiring, AnOffscreenPassGoesAheadOfAPassToTheBackbuffer) {
  expect_only_the_first_pass_ahead(3, [&](Frame& frame) {
    draw_offscreen(frame);
    clear(frame, frame.backbuffer());
    draw_offscreen(frame);
  });
}

TEST_P(Acquiring, AnOffscreenPassGoesAheadOfAnAppendedPassToTheBackbuffer) {
  expect_only_the_first_pass_ahead(3, [&](Frame& frame) {
    Commands part = opened->begin_commands().value();
    clear(part, frame.backbuffer());
    draw_offscreen(frame);
    frame.append(std::move(part));
    clear(frame, frame.backbuffer());
  });
}

TEST_P(Acquiring, AnOffscreenPassGoesAheadOfACopyToTheBackbuffer) {
  expect_only_the_first_pass_ahead(2, [&](Frame& frame) {
    draw_offscreen(frame);
    frame.copy([&](CopyPass& pass) { pass.write(frame.backbuffer(), {}, std::vector(64, red)); });
  });
}

TEST_P(Acquiring, AnOffscreenPassGoesAheadOfACopyFromTheBackbuffer) {
  Readback shown;
  expect_only_the_first_pass_ahead(2, [&](Frame& frame) {
    draw_offscreen(frame);
    frame.copy([&](CopyPass& pass) { shown = pass.read(frame.backbuffer()); });
  });
}

TEST_P(Acquiring, AFrameThatLeavesItsBackbufferAloneStillWaitsOnce) {
  run_frames([&](Frame& frame) { draw_offscreen(frame); }, [](std::size_t) {});
}

// The user's own commands may name the backbuffer.
TEST_P(Acquiring, ACommandBufferThatIsHandedOutWaits) {
  for (const bool appended : {false, true}) {
    VkCommandBuffer lent{};
    const auto record = [&](Frame& frame) {
      Commands part = opened->begin_commands().value();
      draw_offscreen(frame);
      lent = vulkan::native(appended ? part : frame).value();
      frame.append(std::move(part));
      clear(frame, frame.backbuffer());
    };
    run_frames(record, [&](std::size_t waiting) {
      const auto holds = [&](const Batch& batch) { return std::ranges::count(batch.commands, lent) > 0; };
      EXPECT_TRUE(std::ranges::any_of(std::span(trace.batches).subspan(waiting), holds)) << "appended: " << appended;
    });
  }
}

}  // namespace
}  // namespace fenceline::test
