// Each generated texel is the mean of the area that it covers, whatever the size, type, format or way in.
#include <cmath>

#include "suite.hpp"

namespace fenceline::test {
namespace {

using Floats = std::vector<float>;

// The next mip, one axis at a time.
Floats shrink(Floats texels, Extent size) {
  std::size_t stride = 1;
  for (const std::size_t from : {size.width, size.height, size.depth}) {
    const std::size_t to = std::max<std::size_t>(from / 2, 1);
    Floats shrunk(texels.size() / from * to);
    for (std::size_t index = 0; index < texels.size(); ++index) {
      const std::size_t along = index / stride % from;
      for (std::size_t part = along * to / from; part < to && part * from < (along + 1) * to; ++part) {
        const std::size_t overlap = std::min((part + 1) * from, (along + 1) * to) - std::max(part * from, along * to);
        shrunk[(index / stride / from * to + part) * stride + index % stride] += texels[index] * overlap / from;
      }
    }
    texels = std::move(shrunk);
    stride *= to;
  }
  return texels;
}

Floats random_floats(std::size_t count) {
  const auto bytes = noise(count);
  return {bytes.begin(), bytes.end()};
}

void expect_means(Device& device, TextureHandle texture, const Floats& first) {
  const TextureShape shape = device.shape_of(texture).value();
  const std::size_t count = first.size() / shape.layers;
  for (std::uint32_t layer = 0; layer < shape.layers; ++layer) {
    Floats expected(first.begin() + layer * count, first.begin() + (layer + 1) * count);
    for (std::uint32_t mip = 1; mip < shape.mips; ++mip) {
      expected = shrink(expected, mip_size(shape.size, mip - 1));
      const Floats seen = Helpers(device).texels<float>(texture, {mip, layer});
      ASSERT_TRUE(std::ranges::equal(seen, expected, [](float a, float b) { return std::abs(a - b) < 0.01F; }))
          << shape.size.width << "x" << shape.size.height << ", mip " << mip << " of layer " << layer;
    }
  }
}

using Mips = Rendering;
FENCELINE_IN_BOTH_MODES(Mips);

TEST_P(Mips, AreMeansInEveryTypeOfTextureAndByEveryWayIn) {
  using enum TextureType;
  for (TextureDesc desc : std::vector<TextureDesc>{{.size = {3, 1}},
                                                   {.size = {1, 7}},
                                                   {.size = {16, 8}},
                                                   {.usage = Usage::target, .size = {60, 34}},
                                                   {.size = {5, 3}, .type = array, .layers = 8},
                                                   {.usage = Usage::storage, .size = {6, 6}, .type = cube, .layers = 6},
                                                   {.size = {4, 6, 11}, .type = volume}}) {
    desc.format = Format::r32_float;
    desc.mips = all_mips;
    const std::size_t count = std::size_t{desc.size.width} * desc.size.height * desc.size.depth;
    const Floats first = random_floats(count * desc.layers);
    const Texture later = device.create_texture(desc).value();
    run([&](Commands& commands) {
      commands.copy([&](CopyPass& pass) {
        for (std::uint32_t layer = 0; layer < desc.layers; ++layer)
          pass.write(later, {.layer = layer}, std::span(first).subspan(layer * count, count));
        pass.generate_mips(later);
      });
    });
    expect_means(device, later, first);
    desc.data = first;
    expect_means(device, device.create_texture(desc).value(), first);
    expect_means(device, device.upload_texture(desc)->resource, first);
  }
  device.wait_idle().value();
  EXPECT_EQ(device.memory()[Category::transient], 0U);
}

TEST_P(Mips, OfOddSidesAgreeWithTheSamplersOwnMeanInEveryFormat) {
  for (auto index = static_cast<int>(Format::r8_unorm); index <= static_cast<int>(Format::rg11b10_float); ++index) {
    const auto format = static_cast<Format>(index);
    const FormatInfo& info = format_info(format);
    if (info.integer || !device.supports(format, Usage::sampled)) continue;
    // Without the top bit of any float's exponent, so that each is a number, and no two are far apart.
    auto pair = noise(2 * info.bytes, index);
    if (info.name.ends_with("float")) {
      for (std::uint8_t& byte : pair) byte &= format == Format::rg11b10_float ? 0x5b : 0x3f;
    }
    std::vector<std::uint8_t> thrice;
    for (int copy = 0; copy < 3; ++copy) thrice.insert(thrice.end(), pair.begin(), pair.end());
    const auto made = device.create_texture({.format = format, .size = {2, 3}, .mips = 2, .data = thrice});
    if (!made) {
      expect_misuse(made, {"cannot be filtered down"});
      continue;
    }
    const auto middle_of = [&](float lod) {
      const Texture canvas = target({1, 1}, Format::rgba32_float);
      run([&](Commands& commands) {
        commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
          pass.draw({.pipeline = quad_pipeline(shader.sample, {.color = {{Format::rgba32_float}}}),
                     .groups = {GroupHandle(), group({sampled(*made)})},
                     .constants = Quad{.lod = lod},
                     .count = 6});
        });
      });
      return texels<float>(canvas);
    };
    const Floats sampled_mean = middle_of(0);
    const Floats generated = middle_of(1);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      const float step = format == Format::rgb10a2_unorm && channel == 3 ? 0.34F
                         : info.name.ends_with("float")                  ? sampled_mean[channel] / 30 + 1e-4F
                                                                         : 0.01F;
      EXPECT_NEAR(generated[channel], sampled_mean[channel], step) << info.name << ", channel " << channel;
    }
  }
}

using MipsUnderALimit = OwnDevice;
FENCELINE_IN_BOTH_MODES(MipsUnderALimit);

TEST_P(MipsUnderALimit, AreMadeInPiecesThatLeaveNoSeam) {
  DeviceDesc limited = desc();
  limited.memory_limit = 4 << 20;  // which leaves the filter 128 KiB
  Device& device = open(limited);
  for (TextureDesc wanted : std::vector<TextureDesc>{{.size = {481, 271}},
                                                     {.size = {37, 45, 51}, .type = TextureType::volume},
                                                     {.size = {99, 99}, .type = TextureType::array, .layers = 7}}) {
    const Floats first = random_floats(wanted.size.width * wanted.size.height * wanted.size.depth * wanted.layers);
    wanted.format = Format::r32_float;
    wanted.mips = all_mips;
    wanted.data = first;
    expect_means(device, device.create_texture(wanted).value(), first);
  }
}

}  // namespace
}  // namespace fenceline::test
