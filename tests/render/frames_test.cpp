#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Frames = Rendering;
FENCELINE_IN_BOTH_MODES(Frames);

TEST_P(Frames, DrawToASurfaceWithoutAWindowAsItResizes) {
  Surface surface = device.create_surface({}).value();
  for (const Extent size : {Extent{2, 1}, Extent{0, 0}, Extent{120, 0}, Extent{0, 120}, Extent{1, 3}}) {
    surface.resize(size);
    Frame frame = device.begin_frame(surface).value();
    ASSERT_EQ(frame.skipped(), size.width * size.height == 0);
    if (frame.skipped()) continue;
    EXPECT_EQ(frame.size(), size);
    Readback shown;
    frame.render({.color = {{frame.backbuffer(), color_of(green)}}});
    frame.copy([&](CopyPass& pass) { shown = pass.read(frame.backbuffer()); });
    EXPECT_FALSE(shown.ready());
    frame.present().value();
    EXPECT_FALSE(device.is_alive(frame.backbuffer()));
    EXPECT_EQ(shown.wait_as<Pixel>().value(), std::vector(size.width * size.height, green));
    EXPECT_TRUE(shown.ready());
  }
}

TEST_P(Frames, RunAppendedRecordingsInOrder) {
  const Buffer words = buffer(Usage::storage, Words{0, 0, 0});
  const auto write_from = [&](Commands& commands, std::uint32_t first, std::uint32_t value) {
    commands.copy([&](CopyPass& pass) { pass.write({words, first * 4}, Words(3 - first, value)); });
  };
  Frame frame = device.begin_frame().value();
  Commands part = device.begin_commands().value();
  write_from(part, 1, 2);
  write_from(frame, 0, 1);
  frame.append(std::move(part));
  write_from(frame, 2, 3);
  frame.present().value();
  EXPECT_THAT(contents(words), ElementsAre(1, 2, 3));
}

TEST_P(Frames, CountTheirWorkAndTimeTheirPasses) {
  const Pipeline flat = quad_pipeline(shader.color);
  const Texture canvas = target({256, 256});
  Frame frame = device.begin_frame().value();
  Commands part = device.begin_commands().value();
  const auto draw = [&](RenderPass& pass) { pass.draw({.pipeline = flat, .constants = Quad{}, .count = 6}); };
  frame.render({.name = "first", .color = {{canvas}}}, draw);
  part.render({.name = "second", .color = {{canvas}}}, draw);
  frame.append(std::move(part));
  frame.present().value();
  device.wait_idle().value();

  const FrameReport report = device.last_frame();
  EXPECT_EQ(report.number, frame.number());
  EXPECT_THAT(Words({report.passes, report.draws}), Each(2));
  const auto timed = [](const char* name) {
    return testing::AllOf(testing::Field(&PassTime::name, name),
                          testing::Field(&PassTime::duration, testing::Gt(std::chrono::nanoseconds(0))));
  };
  EXPECT_THAT(device.pass_times(), ElementsAre(timed("first"), timed("second")));
}

TEST_P(Frames, AnAbandonedOneRunsNothingAndLosesNoUpload) {
  Buffer words;
  Readback never;
  {
    Frame frame = device.begin_frame().value();
    words = buffer(Usage::storage, Words{1, 1});
    device.write(words, 2U).value();
    frame.copy([&](CopyPass& pass) {
      pass.write({words, 4}, 3U);
      never = pass.read(words);
    });
  }
  EXPECT_TRUE(never.ready());
  EXPECT_FALSE(never.wait());
  EXPECT_THAT(contents(words), ElementsAre(2, 1));
}

TEST_P(Frames, SurviveAnExceptionInsideAPass) {
  const Texture canvas = target({1, 1});
  Frame frame = device.begin_frame().value();
  EXPECT_THROW(frame.render({.color = {{canvas, color_of(red)}}}, [](RenderPass&) { throw std::exception(); }),
               std::exception);
  frame.present().value();
  EXPECT_THAT(texels(canvas), Each(red));
}

}  // namespace
}  // namespace fenceline::test
