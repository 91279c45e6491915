// What the renderer does with each kind of target.
#include <random>

#include "fixture.hpp"

namespace fenceline::imgui {
namespace {

using ::testing::HasSubstr;

std::vector<Pixel> noise(std::size_t count) {
  std::mt19937 random(1);
  std::vector<Pixel> pixels(count);
  for (Pixel& pixel : pixels) std::ranges::generate(pixel, [&] { return static_cast<std::uint8_t>(random()); });
  return pixels;
}

auto shade(ImVec2 from, ImVec2 to) {
  return [=](ImDrawList& list) { list.AddRectFilled(from, to, IM_COL32(20, 90, 200, 128)); };
}

class Targets : public Fixture {
 protected:
  /// Calls `paint` for an sRGB target full of noise and for a plain one, in each channel order.
  template <class Paint>
  void expect_same_bytes(Extent size, Paint paint) {
    const std::vector<Pixel> background = noise(std::size_t{size.width} * size.height);
    const auto painted = [&](Format format) {
      use(format, size);
      device.write(target, {}, background).value();
      paint();
      return read_target();
    };
    for (const auto& [srgb, plain] :
         {std::pair(Format::rgba8_srgb, Format::rgba8_unorm), std::pair(Format::bgra8_srgb, Format::bgra8_unorm)}) {
      const std::vector<Pixel> expected = painted(plain);
      const std::vector<Pixel> actual = painted(srgb);
      std::size_t differing = 0;
      for (std::size_t index = 0; index < actual.size(); ++index) differing += actual[index] != expected[index];
      EXPECT_EQ(differing, 0U) << format_info(srgb).name;
      EXPECT_TRUE(expected != background);
    }
  }

  void submit(const ImDrawData& data) {
    Frame frame = device.begin_frame().value();
    renderer->render(frame, target, data).value();
    frame.present().value();
  }

  /// Translucent gradients, curves, text and images, on top of each other and away from the origin.
  auto layers() {
    return [this](ImDrawList& list) {
      std::mt19937 random(2);
      const auto color = [&] { return static_cast<ImU32>(random()); };
      const auto coordinate = [&] { return 23 + static_cast<float>(random() % 6000) / 100; };
      const auto point = [&] { return ImVec2{coordinate(), coordinate()}; };
      for (int layer = 0; layer < 6; ++layer) {
        list.AddRectFilledMultiColor(point(), point(), color(), color(), color(), color());
        list.AddImage(texture_id(images), point(), point(), {0, 0}, {1, 1}, color());
        list.AddCircleFilled(point(), 9.3F, color());
        list.AddLine(point(), point(), color(), 1.7F);
        list.AddText(nullptr, 17, point(), color(), "Wag");
      }
    };
  }

  Texture image = device.create_texture({.size = {8, 8}, .data = noise(64)}).value();
  Group images = device.create_group({.bindings = {sampled(image)}}).value();
};

TEST_F(Targets, EveryAlphaGivesTheSameBytes) {
  expect_same_bytes({side, side}, [&] {
    submit(lay_out([](ImDrawList& list) {
      for (int alpha = 0; alpha < 256; ++alpha) {
        const ImVec2 corner(static_cast<float>(alpha & 15) * 8, static_cast<float>(alpha >> 4) * 8);
        list.AddRectFilled(corner, {corner.x + 8, corner.y + 8}, IM_COL32(15, 255 - alpha, alpha * 7 % 256, alpha));
      }
    }));
  });
}

TEST_F(Targets, LayersGiveTheSameBytesAtAnyScaleAndPosition) {
  display = {301, 203};
  for (const float scale : {1.0F, 1.5F, 2.0F}) {
    for (const ImVec2 position : {ImVec2(0, 0), ImVec2(-31, -17.5F), ImVec2(40, 35)}) {
      expect_same_bytes({301, 203}, [&] {
        ImDrawData& data = lay_out(layers(), scale);
        data.DisplayPos = position;
        submit(data);
      });
    }
  }
}

TEST_F(Targets, ASmallerTargetShowsTheTopLeftOfTheDisplay) {
  expect_same_bytes({61, 47}, [&] { submit(lay_out(layers())); });
  use(Format::rgba8_srgb, {20, 10});
  const auto band = [](ImDrawList& list) { list.AddRectFilled({4, 2}, {999, 6}, IM_COL32_WHITE); };
  EXPECT_EQ(std::ranges::count(draw(band), Pixel{255, 255, 255, 255}), 16 * 4);
}

TEST_F(Targets, CallsShareAFrameOrSpanRecordings) {
  display = {600, 400};
  expect_same_bytes({600, 400}, [&] {
    Frame frame = device.begin_frame().value();
    Commands appended = device.begin_commands().value();
    Commands sooner = device.begin_commands().value();
    renderer->render(appended, target, lay_out(shade({5, 5}, {50, 50}))).value();
    renderer->render(frame, target, lay_out(layers())).value();
    renderer->render(frame, target, lay_out(shade({30, 30}, {590, 40}))).value();
    renderer->render(sooner, target, lay_out(shade({20, 20}, {60, 390}))).value();
    renderer->render(frame, target, lay_out(shade({0, 0}, {33, 33}))).value();
    sooner.submit().value();
    frame.append(std::move(appended));
    frame.present().value();
  });
}

class FullCache : public Fixture {
 protected:
  FullCache() : Fixture(Format::rgba8_srgb, 64 << 20) {}
};

TEST_F(FullCache, TheUiStillGrows) {
  display = {1024, 1024};
  use(Format::rgba8_srgb, {1024, 1024});
  (void)draw(shade({0, 0}, {20, 20}));
  std::vector<Buffer> cache;
  while (auto buffer = device.create_buffer({.usage = Usage::vertex, .size = 256 << 10}))
    cache.push_back(std::move(*buffer));
  EXPECT_THAT(draw(shade({0, 0}, {600, 600}))[599 * 1024 + 599], IsNear(Pixel{10, 45, 100, 255}));
}

TEST_F(Targets, AFloatTargetGetsLinearValues) {
  use(Format::rgba16_float);
  Frame frame = device.begin_frame().value();
  frame.render({.color = {{.target = target, .clear = Color{}}}});
  const auto fill = [](ImDrawList& list) { list.AddRectFilled({0, 0}, {8, 8}, IM_COL32(188, 0, 255, 255)); };
  renderer->render(frame, target, lay_out(fill)).value();
  frame.present().value();
  const auto halves = device.read(target.handle()).value().wait_as<std::uint16_t>().value();
  EXPECT_NEAR(halves[0], 0x3806, 2);  // 0.503
  EXPECT_EQ(halves[1], 0);
  EXPECT_NEAR(halves[2], 0x3c00, 1);  // 1
}

TEST_F(Targets, APlainImageHoldsLinearValues) {
  const Texture plain =
      device.create_texture({.format = Format::rgba8_unorm, .size = {1, 1}, .data = Pixel{128, 0, 255, 255}}).value();
  const Group group = device.create_group({.bindings = {sampled(plain)}}).value();
  for (const Format format : {Format::rgba8_srgb, Format::rgba8_unorm}) {
    use(format);
    const auto layout = [&](ImDrawList& list) { list.AddImage(texture_id(group), {0, 0}, {8, 8}); };
    EXPECT_THAT(draw(layout)[0], IsNear(Pixel{188, 0, 255, 255}));
  }
}

TEST_F(Targets, AnUnsuitableOneIsRefused) {
  const auto refusal = [&](Format format, Usage usage, std::uint32_t samples) {
    const Texture other =
        device.create_texture({.usage = usage, .format = format, .size = {8, 8}, .samples = samples}).value();
    Frame frame = device.begin_frame().value();
    const Result<> result = renderer->render(frame, other, lay_out(shade({0, 0}, {8, 8})));
    return result ? "" : result.error().message;
  };
  EXPECT_THAT(refusal(Format::bgra8_srgb, Usage::target, 1), HasSubstr("bgra8_srgb"));
  EXPECT_THAT(refusal(Format::rgba8_srgb, Usage::target, 4), HasSubstr("4 samples"));
  EXPECT_THAT(refusal(Format::rgba8_srgb, Usage::sampled, 1), HasSubstr("Usage::target"));
}

}  // namespace
}  // namespace fenceline::imgui
