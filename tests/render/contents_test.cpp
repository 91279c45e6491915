// What resources hold before they are written, what clears leave, and what empty things do.
#include <length.comp.hpp>

#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using ByteList = std::vector<std::uint8_t>;

using Contents = Rendering;
FENCELINE_IN_BOTH_MODES(Contents);

TEST_P(Contents, OfABufferAreZerosOrLoudWhereNoDataIsGiven) {
  for (const auto& [usage, filler] : {std::pair{Usage::storage, 0}, {Usage::indirect, 0}, {Usage::vertex, 0xCD}}) {
    for (const auto& [given, size] :
         {std::pair<std::size_t, std::size_t>{0, 1}, {1, 2}, {5, 9001}, {0, (1 << 20) + 3}}) {
      (void)buffer(usage, ByteList(size, 0xEE));  // leaves its bytes for the next one
      device.wait_idle().value();
      ByteList expected = noise(given);
      const Buffer made = device.create_buffer({.usage = usage, .size = size, .data = expected}).value();
      const auto uploaded = device.upload_buffer({.usage = usage, .size = size, .data = expected}).value();
      expected.resize(size, filler);
      EXPECT_TRUE(contents<std::uint8_t>(made) == expected) << size;
      EXPECT_TRUE(contents<std::uint8_t>(uploaded.resource) == expected) << size;
    }
  }
}

TEST_P(Contents, ThatAResizeAddsAreFilledInTheSameWay) {
  for (const auto& [usage, filler] : {std::pair{Usage::storage, 0}, {Usage::uniform, 0xCD}}) {
    ByteList expected = noise(64);
    const Buffer growing = buffer(usage, expected);
    for (const std::size_t size : {7, 8, 13, 5000, 3, 2 << 20}) {
      device.resize(growing, size).value();
      expected.resize(size, filler);
      device.write({growing, size - 1}, expected.back() = 9).value();
    }
    EXPECT_TRUE(contents<std::uint8_t>(growing) == expected);
  }
}

TEST_P(Contents, OfStorageTexturesAndTargetsStartAsZerosAlsoWhenRecycled) {
  using enum TextureType;
  for (TextureDesc desc : std::vector<TextureDesc>{
           {.usage = Usage::storage, .format = Format::rgba32_float, .size = {300, 70}, .mips = 2},
           {.usage = Usage::storage, .format = Format::r32_uint, .size = {4, 4, 3}, .type = volume},
           {.usage = Usage::target, .size = {4, 4}, .type = cube, .layers = 6, .mips = all_mips},
           {.usage = Usage::target | Usage::sampled,
            .format = Format::depth16_unorm,
            .size = {4, 4},
            .type = array,
            .layers = 2}}) {
    for (int round = 0; round < 3; ++round) {
      const Texture made = device.create_texture(desc).value();
      const TextureShape shape = device.shape_of(made).value();
      const TextureRegion last{shape.mips - 1, shape.layers - 1};
      for (const TextureRegion& region : {TextureRegion{}, last}) {
        const ByteList seen = texels<std::uint8_t>(made, region);
        EXPECT_TRUE(seen == ByteList(seen.size())) << format_info(desc.format).name << " in round " << round;
        if (region.mip == last.mip) device.write(made, region, ByteList(seen.size(), 0x3c)).value();
        if (last.mip == 0 && last.layer == 0) break;
      }
      device.wait_idle().value();
    }
  }

  const Texture samples = target({1, 1}, Format::rgba8_unorm, 4);
  const Texture resolved = target({1, 1});
  device.write(resolved, {}, red).value();
  EXPECT_THAT(texels(resolved), Each(red)) << "a write must come after the zeros";
  run([&](Commands& commands) { commands.render({.color = {{.target = samples, .resolve = resolved}}}); });
  EXPECT_THAT(texels(resolved), Each(Pixel{}));
}

TEST_P(Contents, OfOtherTexturesAreLoudUnderValidation) {
  const Texture unwritten = device.create_texture({.size = {1100, 1000}, .mips = 2}).value();
  device.write(unwritten, {.size = {1, 1}}, red).value();
  const Pixel magenta{255, 0, 255, 255};
  EXPECT_EQ(std::ranges::count(texels(unwritten), magenta), 1100 * 1000 - 1);
  EXPECT_EQ(texels(unwritten, {.mip = 1}).back(), magenta);
}

TEST_P(Contents, OfIntegerTargetsAreClearedExactly) {
  const Texture wide = target({1, 1}, Format::rgba32_uint);
  const Texture narrow = target({1, 1}, Format::rgba8_uint);
  const Seen values{16'777'217, 0xffff'fffe, 0xffff'ffff, 0x8000'0001};
  run([&](Commands& commands) {
    commands.render({.color = {{.target = wide, .clear_integers = values}, {narrow, Color{-1, 7, 255, 300}}}});
  });
  EXPECT_THAT(texels<Seen>(wide), ElementsAre(values));
  EXPECT_THAT(texels(narrow), ElementsAre(Pixel{0, 7, 255, 255}));
}

TEST_P(Contents, OfDepthAndStencilAreClearedTogetherOrAlone) {
  constexpr Format both = Format::depth32_float_stencil8;
  const Pipeline where_equal = quad_pipeline(
      shader.color,
      {.depth = {.format = both, .compare = Compare::always, .write = false, .stencil_front = {Compare::equal}}});
  const Texture canvas = target({1, 1});
  const Texture depth = target({1, 1}, both);
  const auto expect_after = [&](DepthTarget clear, float expected_depth, std::uint8_t stencil) {
    clear.target = depth;
    run([&](Commands& commands) {
      commands.render({.color = {{canvas, Color{}}}, .depth = clear}, [&](RenderPass& pass) {
        pass.set_stencil_reference(stencil);
        pass.draw({.pipeline = where_equal, .constants = Quad{.color = color_of(red)}, .count = 6});
      });
    });
    EXPECT_THAT(texels<float>(depth), ElementsAre(expected_depth));
    EXPECT_THAT(texels(canvas), Each(red)) << "the stencil is not " << int{stencil};
  };
  expect_after({}, 0, 0);
  expect_after({.clear = 0.5F, .clear_stencil = 3}, 0.5F, 3);
  expect_after({.clear_stencil = 5}, 0.5F, 5);
  expect_after({.clear = 0.25F, .keep_stencil = true}, 0.25F, 5);
  expect_after({.clear = 1.0F}, 1, 0);
}

TEST_P(Contents, OfNothingDrawNothingAndFailNothing) {
  const Pipeline points = point_pipeline();
  const Buffer no_draw = buffer(Usage::indirect, IndirectIndexedDraw{});
  const Texture canvas = target({1, 1}, Format::rgba32_uint);
  const Point point{.tag = 1};
  Readback nothing;
  run([&](Commands& commands) {
    const BufferHandle empty = commands.transient_buffer(Usage::vertex | Usage::index | Usage::indirect, Words());
    EXPECT_EQ(device.size_of(empty).value(), 0U);
    commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      const Draw draw{.pipeline = points,
                      .groups = {commands.transient_group({})},
                      .vertices = empty,
                      .constants = point,
                      .count = 0};
      const auto draw_with = [&](auto change) {
        Draw changed = draw;
        change(changed);
        pass.draw(changed);
      };
      pass.draw(draw);
      draw_with([&](Draw& changed) { changed.indices = empty; });
      draw_with([&](Draw& changed) { changed.indirect = empty; });
      draw_with([](Draw& changed) { changed.count = 3, changed.instances = 0; });
      draw_with([&](Draw& changed) { changed.indices = empty, changed.indirect = no_draw, changed.count = 1; });
    });
    commands.copy([&](CopyPass& pass) {
      pass.write(canvas, {.size = {0, 1}}, {});
      pass.copy(empty, no_draw, 0);
      nothing = pass.read(empty);
    });
  });
  device.write(canvas, {.size = {1, 0}}, {}).value();
  EXPECT_THAT(nothing.wait_as<int>().value(), testing::IsEmpty());
  EXPECT_THAT(texels<Seen>(canvas), Each(Seen{}));
}

TEST_P(Contents, OfAnEmptyViewportAreNotDrawn) {
  const Pipeline flat = quad_pipeline(shader.color);
  EXPECT_THAT(paint({3, 1},
                    [&](RenderPass& pass) {
                      for (const auto& [viewport, color] : {std::pair{Rect{0, 0, 1, 1}, red},
                                                            {{1, 0, 0, 1}, blue},
                                                            {{1, 0, 1, 0}, blue},
                                                            {{2, 0, 1, 1}, green}}) {
                        pass.set_viewport(viewport);
                        for (int draw = 0; draw < 4; ++draw)
                          pass.draw({.pipeline = flat, .constants = Quad{.color = color_of(color)}, .count = 6});
                      }
                    }),
              ElementsAre(red, black, green));
}

TEST_P(Contents, OfAnEmptyListHaveALengthOfZero) {
  const Pipeline length = device.create_pipeline({.compute = shaders::length_comp}).value();
  const Buffer count = buffer(Usage::storage, 9U);
  run([&](Commands& commands) {
    const GroupHandle both =
        commands.transient_group({storage(commands.transient_buffer(Usage::storage, Words())), storage(count)});
    commands.compute({}, [&](ComputePass& pass) { pass.dispatch({length, {both}}); });
  });
  EXPECT_THAT(contents(count), ElementsAre(0));
}

}  // namespace
}  // namespace fenceline::test
