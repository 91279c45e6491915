#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class Textures : public Rendering {
 protected:
  // Draws a binding over a target. The quad's colour scales and shifts the coordinates.
  std::vector<Pixel> show(const Binding& binding, Extent size, Quad quad = {}) {
    const Pipeline textured = quad_pipeline(shader.sample);
    const Group material = group({binding});
    return paint(size, [&](RenderPass& pass) {
      pass.draw({.pipeline = textured, .groups = {GroupHandle(), material}, .constants = quad, .count = 6});
    });
  }
};
FENCELINE_IN_BOTH_MODES(Textures);

constexpr Sampler nearest{Filter::nearest, Filter::nearest, Filter::nearest};

TEST_P(Textures, StartAtTheTopLeft) {
  const Texture picture = texture({red, green, blue, white}, {2, 2});
  EXPECT_THAT(show(sampled(picture, nearest), {2, 2}), ElementsAre(red, green, blue, white));
}

TEST_P(Textures, FilterAndWrap) {
  const Texture picture = texture({black, white}, {2, 1});
  const auto twice_as_wide = [&](Wrap wrap) {
    return show(sampled(picture, {.magnify = Filter::nearest, .minify = Filter::nearest, .wrap_u = wrap}), {4, 1},
                {.color = {1, 0, 0, 0}});
  };
  EXPECT_THAT(twice_as_wide(Wrap::repeat), ElementsAre(black, white, black, white));
  EXPECT_THAT(twice_as_wide(Wrap::mirror), ElementsAre(black, white, white, black));
  EXPECT_THAT(twice_as_wide(Wrap::clamp), ElementsAre(black, white, white, white));
  EXPECT_THAT(show(sampled(picture), {1, 1}), Each(is_near({128, 128, 128, 255})));
  EXPECT_THAT(show(sampled(texture({red}, {1, 1}), {.anisotropy = 16}), {1, 1}), Each(red));
}

TEST_P(Textures, DecodeSrgb) {
  const Texture picture = device.create_texture({.size = {1, 1}, .data = Pixel{188, 0, 255, 188}}).value();
  EXPECT_THAT(show(sampled(picture), {1, 1}), Each(is_near({128, 0, 255, 188})));
}

TEST_P(Textures, TakeEveryMipOrGenerateThem) {
  const Texture given =
      device
          .create_texture(
              {.format = Format::rgba8_unorm, .size = {2, 1}, .mips = all_mips, .data = std::array{red, red, green}})
          .value();
  EXPECT_THAT(show(sampled(given), {1, 1}, {.lod = 1}), Each(green));
  EXPECT_THAT(show(sampled(given, {}, {0, 1}), {1, 1}, {.lod = 1}), Each(red));

  // Half of full brightness is 188 in sRGB.
  const std::array stripes{black, white, black, white};
  const TextureDesc desc{.size = {4, 1}, .mips = all_mips, .data = stripes};
  const Texture generated = device.create_texture(desc).value();
  EXPECT_EQ(device.shape_of(generated)->mips, 3U);
  EXPECT_THAT(texels(generated, {.mip = 2}), Each(is_near({188, 188, 188, 255})));
  const auto background = device.upload_texture(desc).value();
  EXPECT_THAT(texels(background.resource, {.mip = 2}), Each(is_near({188, 188, 188, 255})));

  run([&](Commands& commands) {
    commands.copy([&](CopyPass& pass) {
      pass.write(generated, {}, std::array{blue, blue, blue, blue});
      pass.generate_mips(generated);
    });
  });
  EXPECT_THAT(texels(generated, {.mip = 2}), Each(blue));
}

TEST_P(Textures, ComeAsArraysCubesVolumesAndShadowMaps) {
  const auto make = [&](TextureType type, Extent size, std::uint32_t layers, const std::vector<std::uint8_t>& data) {
    return device
        .create_texture({.format = Format::r8_unorm, .size = size, .type = type, .layers = layers, .data = data})
        .value();
  };
  const Texture array = make(TextureType::array, {1, 1}, 3, {1, 2, 3});
  const Texture cube = make(TextureType::cube, {1, 1}, 1, {10, 20, 30, 40, 50, 60});
  const Texture volume = make(TextureType::volume, {1, 1, 2}, 1, {100, 200});
  const Texture shadow = target({1, 1}, Format::depth32_float);
  run([&](Commands& commands) { commands.render({.depth = {shadow, 0.5F}}); });

  const Pipeline kinds = quad_pipeline(shader.kinds);
  const std::array groups{group({sampled(array, nearest), sampled(cube, nearest)}), group({sampled(volume, nearest)}),
                          group({sampled(shadow, {.compare = Compare::less})})};
  const auto look = [&](Quad quad) {
    return paint({1, 1}, [&](RenderPass& pass) {
      pass.draw({.pipeline = kinds, .groups = {groups[0], groups[1], groups[2]}, .constants = quad, .count = 6});
    })[0];
  };
  EXPECT_EQ(look({.color = {0, 1, 0, 2}, .depth = 0.25F, .lod = 0.75F}), (Pixel{3, 30, 200, 255}));
  EXPECT_EQ(look({.color = {0, 0, -1, 0}, .depth = 0.75F, .lod = 0.25F}), (Pixel{1, 60, 100, 0}));
}

TEST_P(Textures, DecodeBlocks) {
  if (!device.supports(Format::bc1_unorm, Usage::sampled)) GTEST_SKIP() << "the device has no BC formats";
  // Each block has two colours in RGB565, and two bits a texel that choose between them.
  const Words blocks{0x001f'f800, 0, 0x07e0'f800, 0x5555'5555};
  const Texture picture = device.create_texture({.format = Format::bc1_unorm, .size = {6, 3}, .data = blocks}).value();
  EXPECT_THAT(show(sampled(picture, nearest), {6, 1}), ElementsAre(red, red, red, red, green, green));
  EXPECT_EQ(texels<std::uint32_t>(picture), blocks);
}

TEST_P(Textures, RoundTripInEveryColourFormat) {
  for (auto index = static_cast<int>(Format::r8_unorm); index <= static_cast<int>(Format::bc7_srgb); ++index) {
    const auto format = static_cast<Format>(index);
    if (format_info(format).depth || !device.supports(format, Usage::sampled)) continue;
    const auto data = noise(packed_bytes(format, {12, 4}), index);
    const Texture picture = device.create_texture({.format = format, .size = {12, 4}, .data = data}).value();
    EXPECT_EQ(texels<std::uint8_t>(picture), data) << format_info(format).name;
  }
}

TEST_P(Textures, AreWrittenAndCopiedByRegion) {
  const Texture a = texture(std::vector(4, black), {2, 2});
  const Texture b = texture(std::vector(4, white), {2, 2});
  const Buffer bytes = buffer(Usage::storage, std::vector(5, blue));
  device.write(a, {.offset = {1, 0}}, std::array{red, red}).value();
  device.write(a, {.offset = {1, 1}}, green).value();
  run([&](Commands& commands) {
    commands.copy([&](CopyPass& pass) {
      pass.copy(a, {.offset = {1, 0}}, b, {});
      pass.copy(bytes, b, {.offset = {1, 0}, .size = {1, 1}});
      pass.copy(b, {.offset = {0, 1}, .size = {1, 1}}, {bytes, 16});
    });
  });
  EXPECT_THAT(texels(b), ElementsAre(red, blue, green, white));
  EXPECT_THAT(contents<Pixel>(bytes), ElementsAre(blue, blue, blue, blue, green));
}

TEST_P(Textures, LargerThanAStagingPieceArriveWhole) {
  for (const Extent size : {Extent{1500, 1500}, Extent{300, 300, 30}}) {
    const auto data = noise(packed_bytes(Format::rgba8_unorm, size));
    const TextureDesc desc{.format = Format::rgba8_unorm,
                           .size = size,
                           .type = size.depth > 1 ? TextureType::volume : TextureType::flat,
                           .data = data};
    EXPECT_TRUE(texels<std::uint8_t>(device.create_texture(desc).value()) == data);
    EXPECT_TRUE(texels<std::uint8_t>(device.upload_texture(desc)->resource) == data);
  }
}

TEST_P(Textures, OneMipIsDrawnFromAnother) {
  const Pipeline textured = quad_pipeline(shader.sample);
  const Texture chain =
      device
          .create_texture(
              {.usage = Usage::target | Usage::sampled, .format = Format::rgba8_unorm, .size = {2, 2}, .mips = 2})
          .value();
  const Group first_mip = group({sampled(chain, {}, {0, 1})});
  run([&](Commands& commands) {
    commands.render({.color = {{chain, color_of(green)}}});
    commands.render({.color = {{.target = chain, .mip = 1}}}, [&](RenderPass& pass) {
      pass.draw({.pipeline = textured, .groups = {GroupHandle(), first_mip}, .constants = Quad{}, .count = 6});
    });
  });
  EXPECT_THAT(texels(chain, {.mip = 1}), ElementsAre(green));
}

TEST_P(Textures, DescriptionsMayBeKeptAndCopied) {
  const Texture chain =
      device
          .create_texture(
              {.format = Format::rgba8_unorm, .size = {2, 1}, .mips = 2, .data = std::array{red, red, green}})
          .value();
  std::vector<GroupDesc> kept;
  kept.reserve(2);
  for (std::uint32_t mip = 0; mip < 2; ++mip) kept.push_back({.bindings = {sampled(chain, {}, {mip, 1})}});
  EXPECT_THAT(show(kept[0].bindings[0], {1, 1}), Each(red));
  EXPECT_THAT(show(kept[1].bindings[0], {1, 1}), Each(green));
}

TEST_P(Textures, EachFaceOfACubeIsATarget) {
  const Texture cube = device
                           .create_texture({.usage = Usage::target | Usage::sampled,
                                            .format = Format::rgba8_unorm,
                                            .size = {1, 1},
                                            .type = TextureType::cube})
                           .value();
  run([&](Commands& commands) {
    for (std::uint8_t face = 0; face < 6; ++face)
      commands.render({.color = {{.target = cube, .clear = color_of({face, 0, 0, 0}), .layer = face}}});
  });
  for (std::uint8_t face = 0; face < 6; ++face) EXPECT_EQ(texels(cube, {.layer = face})[0][0], face);
}

TEST_P(Textures, RecycledOnesShowTheirNewTexels) {
  for (std::uint8_t value = 0; value < 6; ++value) {
    const Pixel color{value, 0, 0, 255};
    const Texture picture = value % 2 == 0
                                ? texture({color}, {1, 1})
                                : device.create_texture({.format = Format::rgba8_unorm, .size = {1, 1}}).value();
    if (value % 2 == 1) device.write(picture, {}, color).value();
    EXPECT_THAT(show(sampled(picture), {1, 1}), Each(color));
    device.wait_idle().value();
  }
}

}  // namespace
}  // namespace fenceline::test
