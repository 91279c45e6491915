// Input, swapping scenes, and the account of memory.
#include "session.hpp"

namespace viewer::testing {
namespace {

using fenceline::Category;
using ::testing::HasSubstr;
using ::testing::internal::CaptureStderr;
using ::testing::internal::GetCapturedStderr;

class Running : public Session {
 protected:
  void drag(Button button, glm::vec2 from, glm::vec2 to) {
    application->pointer_moved(from.x, from.y);
    application->pointer_button(button, true);
    application->pointer_moved(to.x, to.y);
    application->pointer_button(button, false);
  }
  /// Lets the viewer look at its files twice, and load what has changed.
  void notice_saves() {
    application->frame(1);
    application->frame(1);
    finish_loading();
  }
  [[nodiscard]] double number(const char* file, const std::string& pointer) const {
    return std::stod(json_at(folder.read(file), pointer));
  }
};

TEST_F(Running, ADroppedFileReplacesTheSceneAndFreesTheOldOne) {
  Model model = Model::square();
  start(model.set("material/emissiveTexture/index", model.texture(png(256, 256, flat(65536, 0)))));
  EXPECT_GT(device.memory()[Category::texture], 256U * 256 * 4);
  application->open(folder.write("far.glb", colored("[0, 1, 0, 1]").set("/nodes/0/translation", "[90, 0, 0]").glb()));
  finish_loading();
  EXPECT_EQ(picture().at(32, 32), green);  // so the camera has moved to it
  EXPECT_LT(device.memory()[Category::texture], 256U * 256);
}

TEST_F(Running, TheLastOfSeveralDropsWins) {
  start(Model::square());
  application->open(folder.write("red.glb", colored("[1, 0, 0, 1]").glb()));
  application->open(folder.write("blue.glb", colored("[0, 0, 1, 1]").glb()));
  finish_loading();
  finish_loading();
  EXPECT_EQ(picture().at(32, 32), blue);
}

TEST_F(Running, ABrokenFileLeavesTheSceneUpUntilItIsMended) {
  start(colored("[1, 0, 0, 1]"));
  const GpuScene* before = application->shown().scene.get();
  const Model model = colored("[0, 1, 0, 1]");
  CaptureStderr();
  application->open(folder.write("next.gltf", model.gltf("next.bin")));
  finish_loading();
  EXPECT_THAT(GetCapturedStderr(), HasSubstr("next.gltf: cannot read"));
  EXPECT_EQ(application->shown().scene.get(), before);

  folder.write("next.bin", model.buffer());
  notice_saves();
  EXPECT_EQ(picture().at(32, 32), green);
}

TEST_F(Running, SavingTheFileLoadsItAgainAndKeepsTheCamera) {
  start(colored("[1, 0, 0, 1]"));
  const GpuScene* before = application->shown().scene.get();
  application->scroll(1);
  const glm::vec3 eye = application->camera().eye();
  notice_saves();
  EXPECT_EQ(application->shown().scene.get(), before);

  folder.write("model.glb", colored("[0, 0, 1, 1]").set("/extras", "1").glb());
  notice_saves();
  EXPECT_EQ(picture().at(32, 32), blue);
  EXPECT_EQ(application->camera().eye(), eye);
}

TEST_F(Running, TheSameGesturesMoveTheCameraAlikeAtAnyScale) {
  for (const float scale : {1.0F, 1.5F, 2.0F}) {
    start(Model::square());
    const auto pixels = static_cast<std::uint32_t>(side * scale);
    application->resize({pixels, pixels}, scale);
    const auto eye_is = [&](glm::vec3 expected) {
      return glm::distance(application->camera().eye(), expected) < 1e-4F;
    };
    drag(Button::right, glm::vec2(32, 32) * scale, glm::vec2(48, 32) * scale);  // the square follows, by half its width
    EXPECT_TRUE(eye_is({-1, 0, 2}));
    drag(Button::left, glm::vec2(48, 32) * scale, glm::vec2(16, 32) * scale);  // a quarter turn
    EXPECT_TRUE(eye_is({1, 0, 0}));
    application->scroll(1);
    EXPECT_TRUE(eye_is({-1 + 2 * 0.88, 0, 0}));
    application->key('f');
    EXPECT_EQ(application->camera().target(), glm::vec3(0));
  }
}

TEST_F(Running, FrameAllFitsAModelOfAnySize) {
  options.camera.reset();
  options.fov = 35;
  for (const char* scale : {"[1e-6, 1e-6, 1e-6]", "[1, 1, 1]", "[1e7, 1e7, 1e7]"}) {
    const Picture picture = render(Model::square().set("/nodes/0/scale", scale));
    EXPECT_EQ(picture.at(20, 20), white) << scale;
    EXPECT_EQ(picture.at(44, 44), white) << scale;
    for (int along = 0; along < side; ++along) {
      ASSERT_EQ(picture.at(along, 0) + picture.at(along, side - 1) + picture.at(0, along) + picture.at(side - 1, along),
                black);
    }
  }
}

TEST_F(Running, AMinimisedWindowSkipsFramesAndStillGivesItsScreenshot) {
  start(Model::square());
  application->resize({0, 0}, 1);
  EXPECT_FALSE(application->frame(0.01));
  EXPECT_EQ(picture().at(32, 32), white);
  application->resize({side, side}, 1);
  EXPECT_TRUE(application->frame(0.01));
}

TEST_F(Running, TheHudsSliderSetsFramesInFlightAndLeavesTheCamera) {
  options.hud = true;
  start(Model::square());
  application->resize({800, 800}, 2);
  application->frame(0.01);
  drag(Button::left, {280, 116}, {284, 116});
  for (int frame = 0; frame < 6; ++frame) application->frame(0.01);
  EXPECT_EQ(device.frames_in_flight(), 4U);
  EXPECT_EQ(application->camera().eye(), glm::vec3(0, 0, 2));
}

TEST_F(Running, MemoryAddsUp) {
  options.shading = Shading::blinn_phong;
  options.stats = folder.path / "stats.json";
  options.memory_dump = folder.path / "dump.json";
  Model model = Model::square().set("/meshes/0/name", R"("\"quoted\\")");
  render(model.set("material/emissiveTexture/index", model.texture(png(512, 512, flat(262144, 0)))));

  constexpr double texels = (4 * 512 * 512 - 1) / 3.0;  // with mips
  const double assets = number("stats.json", "/scene/asset_bytes");
  EXPECT_EQ(assets, 4 * (texels + 1) + 4 * sizeof(Vertex) + 6 * 4 + 48);  // a white texel, and one transform
  EXPECT_NEAR(number("stats.json", "/memory/categories/mesh") + number("stats.json", "/memory/categories/texture"),
              assets, assets / 10);
  EXPECT_EQ(number("stats.json", "/last_frame/draws"), 3);  // the shadow, the square and the backdrop

  double total = 0;
  for (const char* item : {"assets", "asset_alignment_and_hud", "uniforms", "rings_and_staging",
                           "depth_and_other_targets", "retired", "texture_cache", "pool_slack", "block_slack"}) {
    const double bytes = number("dump.json", join("/account/", item));
    EXPECT_GE(bytes, 0) << item;
    total += bytes;
  }
  EXPECT_EQ(total, number("dump.json", "/allocator/Total/BlockBytes"));
  EXPECT_THAT(json_at(folder.read("dump.json"), "/resources"), HasSubstr(R"("\"quoted\\ vertices")"));
}

}  // namespace
}  // namespace viewer::testing
