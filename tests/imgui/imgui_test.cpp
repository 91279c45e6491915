#include "fixture.hpp"

namespace fenceline::imgui {
namespace {

using ::testing::HasSubstr;

class Imgui : public ::testing::WithParamInterface<Format>, public Fixture {
 protected:
  Imgui() : Fixture(GetParam()) {}
};

INSTANTIATE_TEST_SUITE_P(Targets, Imgui, ::testing::Values(Format::rgba8_srgb, Format::rgba8_unorm));

TEST_P(Imgui, ColoursAndImagesComeOutAsGiven) {
  constexpr Pixel texel{200, 100, 30, 255};
  const Texture image = device.create_texture({.size = {1, 1}, .data = texel}).value();
  const Group group = device.create_group({.bindings = {sampled(image)}}).value();
  const std::vector<Pixel> pixels = draw([&](ImDrawList& list) {
    list.AddRectFilled({0, 0}, {8, 8}, IM_COL32(10, 128, 240, 255));
    list.AddImage(texture_id(group), {8, 0}, {16, 8});
  });
  EXPECT_THAT(pixels[4], IsNear(Pixel{10, 128, 240, 255}));
  EXPECT_THAT(pixels[12], IsNear(texel));
  EXPECT_EQ(pixels[8 * side], (Pixel{0, 0, 0, 255}));
}

TEST_P(Imgui, ClipsInPixelsAtEachScale) {
  for (const float scale : {2.0F, 1.0F, 1.5F}) {
    const auto layout = [](ImDrawList& list) {
      list.PushClipRect({-50, 10}, {20, 900});
      list.AddRectFilled({-99, -99}, {999, 999}, IM_COL32_WHITE);
      list.PopClipRect();
    };
    EXPECT_EQ(std::ranges::count(draw(layout, scale), Pixel{255, 255, 255, 255}), 20 * scale * (side - 10 * scale));
  }
}

TEST_P(Imgui, DrawsMoreVerticesThanAnIndexCanCount) {
  const std::vector<Pixel> pixels = draw([](ImDrawList& list) {
    for (int rectangle = 0; rectangle < 17'000; ++rectangle) list.AddRectFilled({0, 0}, {1, 1}, IM_COL32_WHITE);
    list.AddRectFilled({5, 0}, {6, 1}, IM_COL32(255, 0, 0, 255));
  });
  EXPECT_EQ(pixels[5], (Pixel{255, 0, 0, 255}));
}

TEST_P(Imgui, FontTexturesAreUpdatedGrownAndDropped) {
  ImGui::GetIO().Fonts->TexDesiredFormat =
      GetParam() == Format::rgba8_srgb ? ImTextureFormat_Alpha8 : ImTextureFormat_RGBA32;
  const auto text = [](const char* words, float size) {
    return [=](ImDrawList& list) { list.AddText(nullptr, size, {0, 0}, IM_COL32_WHITE, words); };
  };
  draw(text("a", 13));
  const std::vector<Pixel> updated = draw(text("W", 60));
  EXPECT_GT(std::ranges::count(updated, Pixel{255, 255, 255, 255}), 100);

  const std::uint64_t small_atlas = device.memory()[Category::texture];
  draw(text("a", 500));
  for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(draw(text("W", 60)) == updated);
  EXPECT_GT(device.memory()[Category::texture], small_atlas);
  EXPECT_EQ(std::ranges::count(device.largest_resources(99), Category::texture, &ResourceReport::category), 1);
  renderer.reset();
  EXPECT_EQ(device.memory()[Category::texture], 0U);
}

TEST_P(Imgui, TheMemoryPanelListsHeapsCategoriesAndNamesAsText) {
  const Buffer buffer = device.create_buffer({.name = "100%s %n", .usage = Usage::vertex, .size = 3 << 20}).value();
  static std::string logged;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) { logged = text; };
  MemoryPanel panel;
  draw([&](ImDrawList&) {
    ImGui::Begin("memory");
    ImGui::LogToClipboard();
    panel.draw(device);
    ImGui::LogFinish();
    ImGui::End();
  });
  std::size_t heap_lines = 0;
  for (std::size_t at = logged.find("mem: "); at != std::string::npos; at = logged.find("mem: ", at + 1)) ++heap_lines;
  EXPECT_EQ(heap_lines, device.memory().heaps.size());
  EXPECT_THAT(logged, ::testing::ContainsRegex("mesh[ |]*3.0 MiB"));
  EXPECT_THAT(logged, HasSubstr("100%s %n"));
}

TEST_P(Imgui, AMovedFromRendererSaysSo) {
  Renderer taker = std::move(*renderer);
  const ImDrawData& data = lay_out([](ImDrawList& list) { list.AddRectFilled({0, 0}, {8, 8}, IM_COL32_WHITE); });
  Frame frame = device.begin_frame().value();
  const Result<> refused = renderer->render(frame, target, data);
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().code, ErrorCode::misuse);
  EXPECT_THAT(refused.error().message, HasSubstr("moved"));
  taker.render(frame, target, data).value();
  frame.present().value();
  EXPECT_EQ(read_target()[0], (Pixel{255, 255, 255, 255}));
}

TEST(FormatBytes, PicksAUnit) {
  EXPECT_EQ(format_bytes(1023), "1023 B");
  EXPECT_EQ(format_bytes(1536), "1.5 KiB");
  EXPECT_EQ(format_bytes(5ULL << 30), "5.0 GiB");
  EXPECT_EQ(format_bytes(UINT64_MAX), "16777216.0 TiB");
}

}  // namespace
}  // namespace fenceline::imgui
