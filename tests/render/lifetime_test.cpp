#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using testing::HasSubstr;

using Lifetime = Rendering;
FENCELINE_IN_BOTH_MODES(Lifetime);

// Takes and overwrites whatever memory has been freed, so that a use after free shows in a picture.
void scribble(Helpers& helpers) {
  helpers.device.wait_idle().value();
  for (int round = 0; round < 4; ++round) {
    (void)helpers.buffer(Usage::vertex, 666U);
    (void)helpers.group({sampled(helpers.tag_texture(666))});
  }
  helpers.device.wait_idle().value();
}

TEST_P(Lifetime, RecordDestroyReclaimSubmit) {
  Pipeline points = point_pipeline(shader.tagged);
  Buffer vertices = buffer(Usage::vertex, 1U);
  Texture tag = tag_texture(2);
  Group material = group({sampled(tag)});
  const auto seen = plot([&](RenderPass& pass) {
    pass.draw({.pipeline = points, .groups = {material}, .vertices = vertices, .constants = Point{}, .count = 1});
    const BufferHandle handle = vertices;
    vertices.reset();
    EXPECT_FALSE(device.is_alive(handle));
    tag.reset();
    material.reset();
    points.reset();
    scribble(*this);
  });
  EXPECT_EQ(seen[0], (Seen{1, 2}));
}

TEST_P(Lifetime, ARecordingSubmittedFramesLaterKeepsAllThatItNames) {
  const Texture canvas = target({64, 64}, Format::rgba32_uint);
  Commands late = device.begin_commands().value();
  late.render({.color = {{canvas}}}, [&](RenderPass& pass) {
    const Texture tag = tag_texture(2);
    pass.draw({.pipeline = point_pipeline(shader.tagged),
               .groups = {group({sampled(tag)})},
               .vertices = buffer(Usage::vertex, 1U),
               .constants = Point{},
               .count = 1});
  });
  for (int frame = 0; frame < 10; ++frame) {
    device.begin_frame()->present().value();
    scribble(*this);
  }
  late.submit().value();
  EXPECT_EQ(texels<Seen>(canvas)[0], (Seen{1, 2}));
}

TEST_P(Lifetime, ABackgroundTextureDestroyedAfterUseStillGetsItsMips) {
  const Pipeline textured = quad_pipeline(shader.sample);
  EXPECT_THAT(paint({1, 1},
                    [&](RenderPass& pass) {
                      const auto upload =
                          device.upload_texture({.size = {2, 1}, .mips = 2, .data = std::array{blue, blue}}).value();
                      pass.draw({.pipeline = textured,
                                 .groups = {GroupHandle(), group({sampled(upload.resource)})},
                                 .constants = Quad{.lod = 1},
                                 .count = 6});
                    }),
              Each(blue));
}

TEST_P(Lifetime, CommandsMayBeDroppedInsideTheirOwnPass) {
  const Pipeline flat = quad_pipeline(shader.color);
  const Texture canvas = target({1, 1});
  run([&](Commands& commands) { commands.render({.color = {{canvas, color_of(red)}}}); });
  std::optional commands = device.begin_commands().value();
  commands->render({.color = {{canvas, color_of(blue)}}}, [&](RenderPass& pass) {
    commands.reset();
    pass.draw({.pipeline = flat, .constants = Quad{}, .count = 6});
  });
  EXPECT_THAT(texels(canvas), Each(red));
}

TEST_P(Lifetime, AStaleHandleIsExplainedWithItsPlaces) {
  const Pipeline points = point_pipeline();
  const Texture canvas = target({1, 1}, Format::rgba32_uint);
  const Point point;
  const int line = __LINE__;
  Buffer terrain = device.create_buffer({.name = "terrain", .usage = Usage::vertex, .size = 4}).value();
  const Draw draw{.pipeline = points, .vertices = terrain, .constants = point, .count = 1};
  Frame frame = device.begin_frame().value();
  terrain.reset();
  frame.render({.color = {{canvas}}}, [&](RenderPass& pass) { pass.draw(draw); });
  const auto at = [&](int offset) { return "lifetime_test.cpp:" + std::to_string(line + offset); };
  expect_misuse(frame.present(), {"draw (" + at(5) + "): buffer \"terrain\" was destroyed in frame " +
                                  std::to_string(frame.number()) + " (" + at(4) + "); created at " + at(1)});
}

TEST_P(Lifetime, AMaterialDiesWithItsTextureAndNeverShowsTheSuccessor) {
  Messages own_messages;
  Device own = create_test_device(test_desc(GetParam(), own_messages)).value();
  Helpers helpers(own);
  const Pipeline textured = helpers.quad_pipeline(shader.sample);
  const Texture canvas = helpers.target({1, 1});
  Texture grass = helpers.texture({green}, {1, 1}, "grass");
  const TextureHandle stale = grass;
  const Group meadow = helpers.group({sampled(grass)}, "meadow");
  grass.reset();
  own.wait_idle().value();
  const Texture lava = helpers.texture({red}, {1, 1}, "lava");
  ASSERT_EQ(lava.handle().index(), stale.index());

  EXPECT_FALSE(own.is_alive(meadow.handle()));
  EXPECT_FALSE(own.create_group({.bindings = {sampled(stale)}}));
  EXPECT_FALSE(helpers.try_run([&](Commands& commands) {
    commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      pass.draw({.pipeline = textured, .groups = {GroupHandle(), meadow}, .constants = Quad{}, .count = 6});
    });
  }));
  EXPECT_THAT(own_messages.take(),
              ElementsAre(HasSubstr("texture \"grass\" was destroyed"),
                          HasSubstr("group \"meadow\" is dead, because texture \"grass\" was destroyed")));
}

TEST_P(Lifetime, ADeviceIsDroppedWithWorkInFlightAndThingsThatOutliveIt) {
  Messages own_messages;
  std::optional own = create_test_device(test_desc(GetParam(), own_messages)).value();
  Helpers helpers(*own);
  const Buffer outliving = helpers.buffer(Usage::vertex, noise(1 << 20), "outliving");
  (void)helpers.texture({red}, {1, 1}, "released").release();
  Surface surface = own->create_surface({{64, 64}}).value();
  Frame sent = own->begin_frame(surface).value();
  sent.render({.color = {{sent.backbuffer(), Color{}}}});
  sent.present().value();
  Frame open = own->begin_frame(surface).value();
  open.render({.color = {{open.backbuffer(), Color{}}}});
  (void)open.transient_group({uniform(open.transient_buffer(Usage::uniform, Color{}))});

  own.reset();
  EXPECT_THAT(own_messages.take(),
              ElementsAre(testing::AllOf(HasSubstr("2 resources were still alive"),
                                         HasSubstr("buffer \"outliving\", created at helpers.cpp:"),
                                         HasSubstr("texture \"released\", created at helpers.cpp:"))));
  open.render({.color = {{open.backbuffer()}}});
  EXPECT_FALSE(open.present());
}

}  // namespace
}  // namespace fenceline::test
