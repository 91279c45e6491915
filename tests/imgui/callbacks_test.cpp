// Draw callbacks: ImGui's standard ones, and the user's.
#include "fixture.hpp"

namespace fenceline::imgui {
namespace {

using Callbacks = Fixture;

TEST_F(Callbacks, AreCalledOnceEvenInAListWithoutIndices) {
  int calls = 0;
  const auto count = [&](ImDrawList& list) {
    list.AddCallback(
        [](const ImDrawList*, const ImDrawCmd* command) { ++*static_cast<int*>(command->UserCallbackData); }, &calls);
  };
  draw(count);
  EXPECT_EQ(calls, 1);
  for (const float left : {0.0F, -50.0F}) {  // beside something visible, and something out of sight
    calls = 0;
    draw([&](ImDrawList& list) {
      count(list);
      ImGui::GetForegroundDrawList()->AddRectFilled({left, 0}, {left + 8, 8}, IM_COL32_WHITE);
    });
    EXPECT_EQ(calls, 1);
  }
}

#if IMGUI_VERSION_NUM >= 19280

constexpr Pixel black{0, 0, 0, 255};
constexpr Pixel white{255, 255, 255, 255};
constexpr Sampler smooth{};
constexpr Sampler blocky{.magnify = Filter::nearest, .minify = Filter::nearest, .mip = Filter::nearest};

class StandardCallbacks : public Fixture {
 protected:
  void SetUp() override { ASSERT_TRUE(registered()); }

  [[nodiscard]] bool registered() const {
    return platform.DrawCallback_ResetRenderState != nullptr && platform.DrawCallback_SetSamplerLinear != nullptr &&
           platform.DrawCallback_SetSamplerNearest != nullptr;
  }

  /// Draws a texture, and a little beyond its edges, after some callbacks.
  std::vector<Pixel> show(const Texture& texture, Sampler sampler, const std::vector<ImDrawCallback>& callbacks = {},
                          float size = 96) {
    const Group group = device.create_group({.bindings = {sampled(texture, sampler)}}).value();
    return draw([&](ImDrawList& list) {
      for (const ImDrawCallback callback : callbacks) list.AddCallback(callback);
      // Another list, because the choice must outlast the one that it is made in.
      ImGui::GetForegroundDrawList()->AddImage(texture_id(group), {0, 0}, {size, size}, {-0.5F, -0.5F}, {1.5F, 1.5F});
    });
  }

  static int largest_difference(const std::vector<Pixel>& first, const std::vector<Pixel>& second) {
    int largest = 0;
    for (std::size_t index = 0; index < first.size() * 4; ++index)
      largest = std::max(largest, std::abs(first[index / 4][index % 4] - second[index / 4][index % 4]));
    return largest;
  }

  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  static constexpr Pixel grey{128, 128, 128, 255};
  Texture checker = device.create_texture({.size = {2, 2}, .data = std::array{grey, white, white, grey}}).value();
};

TEST_F(StandardCallbacks, ReplaceTheFilterOfAnImageAndKeepItsWrap) {
  for (const Wrap wrap : {Wrap::repeat, Wrap::mirror, Wrap::clamp}) {
    Sampler linear = smooth;
    Sampler nearest = blocky;
    linear.wrap_u = nearest.wrap_u = wrap;
    const std::vector<Pixel> blended = show(checker, linear);
    const std::vector<Pixel> sharp = show(checker, nearest);
    EXPECT_GT(largest_difference(blended, sharp), 30);
    for (const Sampler& own : {linear, nearest}) {
      EXPECT_LE(largest_difference(show(checker, own, {platform.DrawCallback_SetSamplerNearest}), sharp), 1);
      EXPECT_LE(largest_difference(show(checker, own, {platform.DrawCallback_SetSamplerLinear}), blended), 2);
    }
  }
}

TEST_F(StandardCallbacks, ChooseMipsAsASamplerWould) {
  std::vector<Pixel> mips(16, black);
  mips.resize(20, white);
  mips.push_back(grey);
  const Texture chain = device.create_texture({.size = {4, 4}, .mips = all_mips, .data = mips}).value();
  const auto corner = [&](ImDrawCallback callback, float size) { return show(chain, smooth, {callback}, size)[0]; };
  EXPECT_THAT(corner(platform.DrawCallback_SetSamplerNearest, 16), IsNear(black));
  EXPECT_THAT(corner(platform.DrawCallback_SetSamplerNearest, 5), IsNear(white));
  EXPECT_THAT(corner(platform.DrawCallback_SetSamplerNearest, 1), IsNear(grey));
  EXPECT_NEAR(corner(platform.DrawCallback_SetSamplerLinear, 5)[0], 215, 2);  // log2(8 / 5) of white
  EXPECT_THAT(corner(platform.DrawCallback_SetSamplerLinear, 1), IsNear(grey));
}

TEST_F(StandardCallbacks, LastUntilAResetOrTheEndOfTheCall) {
  std::vector<ImDrawCallback> resets{platform.DrawCallback_ResetRenderState};
#ifdef ImDrawCallback_ResetRenderState
  resets.push_back(ImDrawCallback_ResetRenderState);  // NOLINT(performance-no-int-to-ptr)
#endif
  for (const auto& [own, other] : {std::pair(smooth, platform.DrawCallback_SetSamplerNearest),
                                   std::pair(blocky, platform.DrawCallback_SetSamplerLinear)}) {
    const std::vector<Pixel> expected = show(checker, own);
    EXPECT_TRUE(show(checker, own, {other}) != expected);
    EXPECT_TRUE(show(checker, own) == expected);
    for (const ImDrawCallback reset : resets) EXPECT_TRUE(show(checker, own, {other, reset}) == expected);
  }
}

TEST_F(StandardCallbacks, CanBeCalledByAnotherCallback) {
  const ImDrawCallback forward = [](const ImDrawList* list, const ImDrawCmd* command) {
    ImGui::GetPlatformIO().DrawCallback_SetSamplerNearest(list, command);
  };
  EXPECT_LE(largest_difference(show(checker, smooth, {forward}), show(checker, blocky)), 1);
}

TEST_F(StandardCallbacks, ActOnTheFont) {
  const auto magnified = [&](const std::vector<ImDrawCallback>& callbacks) {
    return draw([&](ImDrawList& list) {
      for (const ImDrawCallback callback : callbacks) list.AddCallback(callback);
      list.AddText({0, 0}, IM_COL32_WHITE, "W");
      for (ImDrawVert& vertex : list.VtxBuffer) vertex.pos = {vertex.pos.x * 8, vertex.pos.y * 8};
    });
  };
  const auto is_blocky = [](const std::vector<Pixel>& pixels) {
    for (std::size_t index = 0; index < pixels.size(); ++index) {
      if (pixels[index] != pixels[index / 8 * 8]) return false;
    }
    return true;
  };
  const std::vector<Pixel> usual = magnified({});
  const std::vector<Pixel> sharp = magnified({platform.DrawCallback_SetSamplerNearest});
  EXPECT_FALSE(is_blocky(usual));
  EXPECT_TRUE(is_blocky(sharp));
  EXPECT_GT(std::ranges::count(sharp, white), 64);
  EXPECT_TRUE(magnified({platform.DrawCallback_SetSamplerNearest, platform.DrawCallback_SetSamplerLinear}) == usual);
}

TEST_F(StandardCallbacks, GoWithTheRendererButNotWithOneThatWasReplaced) {
  const auto text = [](ImDrawList& list) { list.AddText({0, 0}, IM_COL32_WHITE, "W"); };
  const std::vector<Pixel> before = draw(text);
  *renderer = Renderer::create(device, Format::rgba8_srgb).value();
  ASSERT_TRUE(registered());
  EXPECT_TRUE(draw(text) == before);
  renderer.reset();
  EXPECT_EQ(platform.DrawCallback_ResetRenderState, nullptr);
  EXPECT_EQ(platform.DrawCallback_SetSamplerLinear, nullptr);
  EXPECT_EQ(platform.DrawCallback_SetSamplerNearest, nullptr);
}

#endif

}  // namespace
}  // namespace fenceline::imgui
