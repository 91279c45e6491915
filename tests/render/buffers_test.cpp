#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Buffers = Rendering;
FENCELINE_IN_BOTH_MODES(Buffers);

TEST_P(Buffers, HoldTheirFirstDataAtEverySize) {
  for (const std::size_t size : {1, 63, 65, 4096, (1 << 20) + 1, 9 << 20}) {
    const auto data = noise(size);
    EXPECT_TRUE(contents<std::uint8_t>(buffer(Usage::storage, data)) == data) << size;
  }
}

TEST_P(Buffers, TakeOddWritesAtOddOffsets) {
  auto expected = noise(301);
  const Buffer bytes = buffer(Usage::vertex, expected);
  std::size_t offset = 1;
  for (const std::size_t size : {1, 63, 65}) {
    const auto first = noise(size, 2);
    const auto second = noise(size, 3);
    device.write({bytes, offset}, first).value();
    run([&](Commands& commands) { commands.copy([&](CopyPass& pass) { pass.write({bytes, offset + 150}, second); }); });
    std::ranges::copy(first, &expected[offset]);
    std::ranges::copy(second, &expected[offset + 150]);
    EXPECT_EQ(device.read({bytes, offset}, size)->wait_as<std::uint8_t>().value(), first);
    offset += size + 2;
  }
  EXPECT_EQ(contents<std::uint8_t>(bytes), expected);
}

TEST_P(Buffers, ApplyOverlappingWritesInOrder) {
  const Buffer words = buffer(Usage::storage, Words{0, 0, 0, 0});
  device.write(words, Words{1, 1, 1}).value();
  device.write({words, 4}, Words{2, 2, 2}).value();
  device.write({words, 8}, 3U).value();
  EXPECT_THAT(contents(words), ElementsAre(1, 2, 3, 2));
}

// So many that a backend may carry them out in another way.
TEST_P(Buffers, TakeThousandsOfSmallWritesAtOnce) {
  auto expected = noise(5000 * 300);
  const Buffer bytes = buffer(Usage::vertex, expected);
  for (std::uint32_t write = 0; write < 5000; ++write) {
    const auto data = noise(write % 7 == 0 ? 3 : 4 + write % 74 * 4, write);
    device.write({bytes, write * 300}, data).value();
    std::ranges::copy(data, &expected[write * 300]);
  }
  EXPECT_TRUE(contents<std::uint8_t>(bytes) == expected);
}

TEST_P(Buffers, CopyStepsSeeTheStepsBeforeThem) {
  const Buffer a = buffer(Usage::storage, Words{1, 2});
  const Buffer b = buffer(Usage::storage, Words{0, 0, 0, 0});
  Readback middle;
  run([&](Commands& commands) {
    commands.copy([&](CopyPass& pass) {
      pass.copy(a, b, 8);
      pass.write(a, Words{3, 4});
      middle = pass.read(b);
      pass.copy(b, {b, 8}, 8);
      pass.copy(a, b, 8);
    });
  });
  EXPECT_THAT(middle.wait_as<std::uint32_t>().value(), ElementsAre(1, 2, 0, 0));
  EXPECT_THAT(contents(b), ElementsAre(3, 4, 1, 2));
}

TEST_P(Buffers, ResizeKeepsHandleContentsAndGroups) {
  const Pipeline add = add_pipeline();
  const Buffer source = buffer(Usage::storage, counting(4));
  const Buffer result = buffer(Usage::storage, Words(4));
  const Group both = group({storage(source), storage(result)});
  for (const Buffer* grown : {&source, &result}) device.resize(*grown, 32).value();
  device.write({source, 16}, counting(4, 4)).value();
  run([&](Commands& commands) {
    commands.compute("add", [&](ComputePass& pass) { pass.dispatch({add, {both}, 10U, {2}}); });
  });
  EXPECT_EQ(contents(result), counting(8, 10));

  device.resize(result, 8).value();
  EXPECT_EQ(device.size_of(result).value(), 8U);
  EXPECT_THAT(contents(result), ElementsAre(10, 11));
}

TEST_P(Buffers, GrowEveryFrameForEveryF) {
  for (std::uint32_t count = 1; count <= max_frames_in_flight; ++count) {
    device.set_frames_in_flight(count);
    const Buffer words = buffer(Usage::vertex, 0U);
    std::vector<Readback> seen;
    for (std::uint32_t size = 2; size <= 12; ++size) {
      Frame frame = device.begin_frame().value();
      device.resize(words, size * 4).value();
      frame.copy([&](CopyPass& pass) {
        pass.write({words, (size - 1) * 4}, size - 1);
        seen.push_back(pass.read(words));
      });
      frame.present().value();
    }
    for (std::size_t frame = 0; frame < seen.size(); ++frame) {
      EXPECT_EQ(seen[frame].wait_as<std::uint32_t>().value(), counting(frame + 2));
    }
  }
  device.set_frames_in_flight(2);
}

TEST_P(Buffers, ADrawRecordedBeforeAResizeReadsTheOldContents) {
  const Pipeline points = point_pipeline();
  const Buffer vertices = buffer(Usage::vertex, 7U);
  const auto seen = plot([&](RenderPass& pass) {
    pass.draw({.pipeline = points, .vertices = vertices, .constants = Point{0}, .count = 1});
    device.resize(vertices, 2 << 20).value();
    device.wait_idle().value();
    pass.draw({.pipeline = points, .vertices = vertices, .constants = Point{1}, .count = 1});
  });
  EXPECT_EQ(seen[0][0], 7U);
  EXPECT_EQ(seen[1][0], 7U);
}

TEST_P(Buffers, EachFrameSeesItsOwnValueOfAUniform) {
  const Pipeline tinted = quad_pipeline(shader.uniform);
  const Buffer tint = buffer(Usage::uniform, Color{});
  const Group tints = group({uniform(tint)});
  const Texture canvas = target({1, 1});
  std::vector<Readback> seen;
  for (std::uint8_t value = 0; value < 20; ++value) {
    Frame frame = device.begin_frame().value();
    const Color color = color_of({value, 0, 0, 255});
    if (value % 2 == 0) {
      device.write(tint, color).value();
    } else {
      frame.copy([&](CopyPass& pass) { pass.write(tint, color); });
    }
    frame.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      pass.draw({.pipeline = tinted, .groups = {tints}, .constants = Quad{}, .count = 6});
    });
    frame.copy([&](CopyPass& pass) { seen.push_back(pass.read(canvas)); });
    frame.present().value();
  }
  for (std::uint8_t value = 0; value < 20; ++value) EXPECT_EQ(seen[value].wait_as<Pixel>().value()[0][0], value);
}

TEST_P(Buffers, TransientOnesAndTheirGroupsServeOneRecording) {
  const Pipeline tinted = quad_pipeline(shader.uniform);
  const Texture canvas = target({256, 1});
  BufferHandle last;
  run([&](Commands& commands) {
    commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      for (int x = 0; x < 256; ++x) {
        last = commands.transient_buffer(Usage::uniform, color_of({static_cast<std::uint8_t>(x), 0, 0, 255}));
        pass.set_scissor({x, 0, 1, 1});
        pass.draw({.pipeline = tinted,
                   .groups = {commands.transient_group({uniform(last)})},
                   .constants = Quad{},
                   .count = 6});
      }
    });
    EXPECT_TRUE(device.is_alive(last));
  });
  EXPECT_FALSE(device.is_alive(last));
  const auto pixels = texels(canvas);
  for (int x = 0; x < 256; ++x) ASSERT_EQ(pixels[x][0], x);
}

TEST_P(Buffers, AUniformBindsAtAnOffset) {
  std::array<Color, 32> colors{};
  colors[16] = color_of(green);
  const Pipeline tinted = quad_pipeline(shader.uniform);
  const Buffer tints = buffer(Usage::uniform, colors);
  const Group second = group({uniform({tints, 256}, sizeof(Color))});
  EXPECT_THAT(paint({1, 1},
                    [&](RenderPass& pass) {
                      pass.draw({.pipeline = tinted, .groups = {second}, .constants = Quad{}, .count = 6});
                    }),
              Each(green));
}

TEST_P(Buffers, BackgroundUploadsArriveWithOrWithoutAWait) {
  const auto data = noise(10 << 20);
  const auto waited = device.upload_buffer({.usage = Usage::storage, .data = data}).value();
  device.wait(waited.ticket).value();
  EXPECT_TRUE(device.is_complete(waited.ticket));
  const auto at_once = device.upload_buffer({.usage = Usage::storage, .data = data}).value();
  EXPECT_TRUE(contents<std::uint8_t>(at_once.resource) == data);
  EXPECT_TRUE(contents<std::uint8_t>(waited.resource) == data);
}

TEST_P(Buffers, AreCountedByCategoryUntilTheyAreReclaimed) {
  const MemoryReport before = device.memory();
  Buffer mesh = buffer(Usage::vertex, noise(3 << 20), "big mesh");
  const Buffer tint = buffer(Usage::uniform, Color{});
  MemoryReport report = device.memory();
  EXPECT_NEAR(report[Category::mesh] - before[Category::mesh], 3 << 20, 64 << 10);
  EXPECT_GE(report[Category::uniform] - before[Category::uniform], sizeof(Color));
  EXPECT_EQ(device.largest_resources(1).at(0).name, "big mesh");
  ASSERT_FALSE(report.heaps.empty());
  EXPECT_GT(report.heaps[0].budget, 0U);

  mesh.reset();
  report = device.memory();
  EXPECT_EQ(report[Category::mesh], before[Category::mesh]);
  EXPECT_GE(report.retired, 3U << 20);
  std::uint64_t accounted = report.retired + report.cached + report.pool_slack;
  for (const std::uint64_t bytes : report.categories) accounted += bytes;
  EXPECT_EQ(accounted, report.allocated);
}

}  // namespace
}  // namespace fenceline::test
