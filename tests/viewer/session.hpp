#pragma once

#include <gmock/gmock.h>

#include "app/application.hpp"
#include "gltf/images.hpp"
#include "model.hpp"
#include "shell/backend.hpp"

namespace viewer::testing {

inline constexpr int side = 64;

/// A square screenshot.
struct Picture {
  [[nodiscard]] glm::ivec3 at(int x, int y) const {
    const std::uint8_t* texel = rgba.data() + std::size_t{4} * (y * side + x);
    return {texel[0], texel[1], texel[2]};
  }
  Blob rgba;
};

MATCHER_P(IsColor, expected, "is within 2 of " + join(expected.r, ' ', expected.g, ' ', expected.b)) {
  *result_listener << arg.r << ' ' << arg.g << ' ' << arg.b;
  return glm::all(glm::lessThanEqual(glm::abs(arg - expected), glm::ivec3(2)));
}

inline constexpr glm::ivec3 red(255, 0, 0), green(0, 255, 0), blue(0, 0, 255), white(255), black(0);

/// Runs applications offscreen, on a device that must stay silent under validation.
class Session : public ::testing::Test {
 protected:
  void TearDown() override {
    application.reset();
    EXPECT_EQ(diagnostics.exit_status(), 0);
  }

  /// Shows the first frame of a model.
  void start(const Model& model) {
    options.model = folder.write("model.glb", model.glb());
    application.emplace(device, surface, options, diagnostics);
    application->resize({side, side}, 1);
    finish_loading();
  }
  void finish_loading() {
    application->wait_for_scene();
    application->frame(0.01);
  }
  Picture picture() {
    application->finish();
    return {gltf::decode_image(read_file(options.screenshot, regular_file_size(options.screenshot)), "screenshot")};
  }
  Picture render(const Model& model) {
    start(model);
    return picture();
  }

  const Folder folder;
  /// Model::square() fills the middle half of the picture.
  Options options{.validate = true,
                  .shading = Shading::unlit,
                  .samples = 1,
                  .background = 0x000000,
                  .hud = false,
                  .camera = {{{{0, 0, 2}, {0, 0, 0}}}},
                  .fov = 90,
                  .screenshot = folder.path / "screenshot.png"};
  Diagnostics diagnostics;
  fenceline::Device device = create_device({}, diagnostics.device_desc(options));
  fenceline::Surface surface = check(device.create_surface({{side, side}}));
  std::optional<Application> application;
};

inline Model colored(const std::string& rgba) {
  return Model::square().set("material/pbrMetallicRoughness/baseColorFactor", rgba);
}

}  // namespace viewer::testing
