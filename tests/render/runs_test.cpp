// A draw that could join a run of merged ones takes a shorter path, which must check no less. Each test follows many
// like draws with one that differs, and planted_faults.cmake takes out each check to see that a test here misses it.
#include "suite.hpp"

namespace fenceline::test {
namespace {

class Runs : public Rendering {
 protected:
  // The usual draw lights pixel 0, and the changed one starts from pixel 1.
  Result<Ticket> after_many(const std::function<void(Draw&)>& change) {
    const Point first{0};
    const Point second{1};
    return try_run([&](Commands& commands) {
      commands.render({.color = {{canvas, Color{0, 0, 0, 0}}}}, [&](RenderPass& pass) {
        Draw draw = usual;
        draw.constants = first;
        for (std::uint32_t count = 0; count < long_run; ++count) pass.draw(draw);
        draw.constants = second;
        change(draw);
        pass.draw(draw);
      });
    });
  }

  // What the changed draw saw: its attribute and its tag.
  std::pair<std::uint32_t, std::uint32_t> seen_by(const std::function<void(Draw&)>& change, std::uint32_t vertex = 0) {
    after_many(change).value();
    const Seen seen = texels<Seen>(canvas)[1 + vertex];
    return {seen[0], seen[1]};
  }

  Texture canvas = target({64, 64}, Format::rgba32_uint);
  Pipeline pipeline = point_pipeline(shader.tagged);
  Buffer vertices = buffer(Usage::vertex, counting(4, 100));
  Buffer indices = buffer(Usage::index, Words{2, 3, 1, 0});
  Texture tag = tag_texture(7);
  Group material = group({sampled(tag)});
  Draw usual{.pipeline = pipeline, .groups = {material}, .vertices = vertices, .count = 1};
};
FENCELINE_IN_BOTH_MODES(Runs);

TEST_P(Runs, EndWithTheirPass) {
  RenderPass* kept = nullptr;
  const Point point;
  usual.constants = point;
  run([&](Commands& commands) {
    commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      for (std::uint32_t count = 0; count < long_run; ++count) pass.draw(usual);
      kept = &pass;
    });
    kept->draw(usual);
  });
  EXPECT_THAT(messages.take(), testing::ElementsAre(testing::HasSubstr("its pass has ended")));
}

TEST_P(Runs, TakeOnlyTheirOwnPipeline) {
  expect_misuse(after_many([](Draw& draw) { draw.pipeline = {}; }), {"a pipeline is needed"});
  const Pipeline other = device
                             .create_pipeline({.vertex = shader.point_vertex,
                                               .fragment = shader.tagged,
                                               .streams = {{4, {{Format::r32_uint}}}},
                                               .topology = Topology::points,
                                               .color = {{Format::rgba8_uint}}})
                             .value();
  expect_misuse(after_many([&](Draw& draw) { draw.pipeline = other; }), {"was made for the targets"});
}

TEST_P(Runs, TakeNoDestroyedPipeline) {
  expect_misuse(after_many([&](Draw&) { pipeline.reset(); }), {"pipeline \"points\" was destroyed"});
}

TEST_P(Runs, TakeNoIndirectDraw) {
  const Buffer arguments = buffer(Usage::indirect, IndirectDraw{.count = 1, .first = 3});
  EXPECT_EQ(seen_by([&](Draw& draw) { draw.indirect = arguments; }, 3), std::pair(103U, 7U));
}

TEST_P(Runs, TakeNoDrawWithoutACount) {
  const Pipeline flat = quad_pipeline(shader.color);  // it has no buffer whose range would show the mistake
  const Texture picture = target({1, 1});
  expect_misuse(try_run([&](Commands& commands) {
                  commands.render({.color = {{picture}}}, [&](RenderPass& pass) {
                    for (std::uint32_t count = 0; count < long_run; ++count)
                      pass.draw({.pipeline = flat, .constants = Quad{}, .count = 6});
                    pass.draw({.pipeline = flat, .constants = Quad{}, .instances = 0});
                  });
                }),
                {"it has no count"});
}

TEST_P(Runs, TakeNoShortConstants) {
  expect_misuse(after_many([](Draw& draw) { draw.constants = {draw.constants.data(), 8}; }), {"bytes of constants"});
}

TEST_P(Runs, TakeNoDestroyedGroup) {
  expect_misuse(after_many([&](Draw&) { material.reset(); }), {"group was destroyed"});
}

TEST_P(Runs, TakeNoGroupThatHasLostATexture) {
  expect_misuse(after_many([&](Draw&) { tag.reset(); }), {"is dead, because"});
}

TEST_P(Runs, TakeAnotherGroupOnlyIfItIsWholeAndFits) {
  Texture other_tag = tag_texture(8);
  Group other = group({sampled(other_tag)});
  const GroupHandle handle = other;
  const auto use_other = [&](Draw& draw) { draw.groups[0] = handle; };
  EXPECT_EQ(seen_by(use_other), std::pair(100U, 8U));  // only now has it a form, with which a run could take it
  EXPECT_EQ(seen_by(use_other), std::pair(100U, 8U));
  other_tag.reset();
  expect_misuse(after_many(use_other), {"is dead, because"});
  other.reset();
  expect_misuse(after_many(use_other), {"group was destroyed"});

  const Texture picture = texture({red}, {1, 1});
  const Group floats = group({sampled(picture)});
  const Pipeline for_floats = quad_pipeline(shader.sample);
  (void)paint({1, 1}, [&](RenderPass& pass) {
    for (std::uint32_t count = 0; count < long_run; ++count)
      pass.draw({.pipeline = for_floats, .groups = {{}, floats}, .constants = Quad{}, .count = 6});
  });
  expect_misuse(after_many([&](Draw& draw) { draw.groups[0] = floats; }), {"holds (sampler2D)"});
}

TEST_P(Runs, TakeNoGroupThatNamesTheirTarget) {
  const Group feedback = group({sampled(canvas)});
  const Point point;
  (void)plot([&](RenderPass& pass) {
    for (std::uint32_t count = 0; count < long_run; ++count)
      pass.draw({.pipeline = pipeline, .groups = {feedback}, .vertices = vertices, .constants = point, .count = 1});
  });
  expect_misuse(after_many([&](Draw& draw) { draw.groups[0] = feedback; }), {"which this pass draws to"});
}

TEST_P(Runs, TakeNoOtherGroupInASetThatIsBound) {
  const Pipeline tinted = quad_pipeline(shader.uniform);
  const Buffer first = buffer(Usage::uniform, color_of(red));
  const Buffer second = buffer(Usage::uniform, color_of(green));
  const std::array groups{group({uniform(first)}), group({uniform(second)})};
  const auto draw = [&](RenderPass& pass) {
    for (std::uint32_t count = 0; count < long_run; ++count)
      pass.draw({.pipeline = tinted,
                 .groups = {groups[count == 0 || count + 1 == long_run ? 1 : 0]},
                 .constants = Quad{},
                 .count = 6});
  };
  EXPECT_THAT(paint({1, 1}, draw), testing::ElementsAre(green));
}

TEST_P(Runs, TakeNoDestroyedGroupInASetThatIsBound) {
  const Pipeline tinted = quad_pipeline(shader.uniform);
  const Texture picture = target({1, 1});
  const Buffer tint = buffer(Usage::uniform, color_of(red));
  Group camera = group({uniform(tint)});
  const Quad quad;
  const Draw draw{.pipeline = tinted, .groups = {camera}, .constants = quad, .count = 6};
  expect_misuse(try_run([&](Commands& commands) {
                  commands.render({.color = {{picture}}}, [&](RenderPass& pass) {
                    for (std::uint32_t count = 0; count < long_run; ++count) pass.draw(draw);
                    camera.reset();
                    pass.draw(draw);
                  });
                }),
                {"group was destroyed"});
}

TEST_P(Runs, GoOnAcrossAScissorButNotThroughAnEmptyOne) {
  const auto seen = plot([&](RenderPass& pass) {
    for (std::int32_t pixel = 0; pixel < 64 * 8; ++pixel) {
      // Runs of every length, so that both ways to issue one are followed by more draws.
      if (pixel < 64 || pixel % (pixel / 32) == 0) pass.set_scissor({0, 0, pixel % 3 == 0 ? 0U : pixel % 3 * 32U, 64});
      const Point point{pixel, 0, static_cast<std::uint32_t>(pixel)};
      usual.constants = point;
      pass.draw(usual);
    }
  });
  for (std::int32_t pixel = 0, width = 0; pixel < 64 * 8; ++pixel) {
    if (pixel < 64 || pixel % (pixel / 32) == 0) width = pixel % 3 * 32;
    ASSERT_EQ(seen[pixel][1], pixel % 64 < width ? 7U : 0U) << pixel;
  }
}

// A fraction that may move a vertex is always fetched, so that every form of the pipeline puts it in the same place.
TEST_P(Runs, BindAStreamThatTheShaderMayNotRead) {
  const Pipeline nudged =
      device
          .create_pipeline({.vertex = shader.nudged,
                            .fragment = shader.tagged,
                            .streams = {{4, {{Format::r32_uint}}}, {4, {{Format::rgba8_unorm}}, true}},
                            .topology = Topology::points,
                            .color = {{Format::rgba32_uint}}})
          .value();
  const Buffer still = buffer(Usage::vertex, 0U);
  const Buffer moved = buffer(Usage::vertex, 255U);
  usual.pipeline = nudged;
  usual.vertices = {vertices, still};
  EXPECT_EQ(seen_by([&](Draw& draw) { draw.vertices.streams[1] = moved; }, 1).first, 100U);
}

TEST_P(Runs, CheckEveryStream) {
  const Pipeline instanced =
      device
          .create_pipeline({.vertex = shader.two_streams,
                            .fragment = shader.tagged,
                            .streams = {{4, {{Format::r32_uint}}}, {4, {{Format::r32_uint}}, true}},
                            .topology = Topology::points,
                            .color = {{Format::rgba32_uint}}})
          .value();
  const Buffer few = buffer(Usage::vertex, Words{1000, 2000});
  const Buffer other = buffer(Usage::vertex, Words{3000});
  usual.pipeline = instanced;
  usual.vertices = {vertices, few};
  EXPECT_EQ(seen_by([](Draw& draw) { draw.first_instance = 1; }).first, 2100U);
  EXPECT_EQ(seen_by([&](Draw& draw) { draw.vertices.streams[1] = other; }).first, 3100U);
  expect_misuse(after_many([](Draw& draw) { draw.instances = 3; }), {"do not fit"});
}

TEST_P(Runs, TakeNoDestroyedVertices) {
  expect_misuse(after_many([&](Draw&) { vertices.reset(); }), {"buffer was destroyed"});
}

TEST_P(Runs, CheckTheUsageAlignmentAndRangeOfVertices) {
  expect_misuse(after_many([&](Draw& draw) { draw.vertices = indices; }), {"needs Usage::vertex"});
  expect_misuse(after_many([](Draw& draw) { draw.vertices.streams[0].offset = 2; }), {"not a multiple of 4"});
  expect_misuse(after_many([](Draw& draw) { draw.first = 4; }), {"do not fit"});
  usual.count = 4;
  expect_misuse(after_many([&](Draw&) { device.resize(vertices, 12).value(); }), {"do not fit"});
}

TEST_P(Runs, FollowABufferThatMovesOrLiesElsewhere) {
  const Buffer large = device.create_buffer({.usage = Usage::vertex, .size = 17 << 20, .data = 500U}).value();
  EXPECT_EQ(seen_by([&](Draw& draw) { draw.vertices = large; }), std::pair(500U, 7U));
  const Buffer far_indices = device.create_buffer({.usage = Usage::index, .size = 17 << 20, .data = 3U}).value();
  usual.indices = indices;
  EXPECT_EQ(seen_by([&](Draw& draw) { draw.indices = far_indices; }, 3), std::pair(103U, 7U));
  usual.indices = {};
  EXPECT_EQ(seen_by([&](Draw&) { device.resize(vertices, 17 << 20).value(); }), std::pair(100U, 7U));
}

TEST_P(Runs, SeeWhatIsWrittenToABufferAfterItHasMoved) {
  const auto move_and_write = [&](Draw&) {
    device.resize(vertices, 32).value();
    device.write(vertices, 900U).value();
  };
  EXPECT_EQ(seen_by(move_and_write).first, 900U);
}

TEST_P(Runs, KeepIndexedAndPlainDrawsApart) {
  EXPECT_EQ(seen_by([&](Draw& draw) { draw.indices = indices; }, 2), std::pair(102U, 7U));
  usual.indices = indices;
  EXPECT_EQ(seen_by([](Draw& draw) { draw.indices = {}; }), std::pair(100U, 7U));
}

TEST_P(Runs, KeepTheWidthsOfIndicesApart) {
  const Buffer narrow = buffer(Usage::index, std::array<std::uint16_t, 2>{3, 1});
  usual.indices = indices;
  const auto use_narrow = [&](Draw& draw) {
    draw.indices = narrow;
    draw.index_type = IndexType::uint16;
  };
  EXPECT_EQ(seen_by(use_narrow, 3), std::pair(103U, 7U));
}

TEST_P(Runs, CheckIndicesAndTheBaseVertex) {
  usual.indices = indices;
  usual.index_type = IndexType::uint16;
  expect_misuse(after_many([](Draw& draw) { draw.first = 8; }), {"do not fit"});
  expect_misuse(after_many([](Draw& draw) { draw.base_vertex = 4; }), {"is base_vertex right?"});
  expect_misuse(after_many([](Draw& draw) { draw.base_vertex = -70'000; }), {"no 16-bit index"});
  expect_misuse(after_many([&](Draw& draw) { draw.indices = vertices; }), {"needs Usage::index"});
  expect_misuse(after_many([&](Draw&) { indices.reset(); }), {"buffer was destroyed"});
}

}  // namespace
}  // namespace fenceline::test
