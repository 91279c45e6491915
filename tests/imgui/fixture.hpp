#pragma once

#include <gmock/gmock.h>
#include <imgui.h>

#include <algorithm>
#include <fenceline/imgui.hpp>

namespace fenceline::imgui {

using Pixel = std::array<std::uint8_t, 4>;

inline constexpr std::uint32_t side = 128;

MATCHER_P(IsNear, expected, "") {
  return std::ranges::equal(arg, expected, [](int a, int b) { return std::abs(a - b) <= 1; });
}

/// Each test program defines this for its backend.
Result<Device> create_test_device(const DeviceDesc& desc);

/// A device, an ImGui context, and a renderer for a square target.
class Fixture : public ::testing::Test {
 protected:
  explicit Fixture(Format format = Format::rgba8_srgb, std::uint64_t memory_limit = 0)
      : device(create_test_device({.validate = true,
                                   .memory_limit = memory_limit,
                                   .on_message = [](const Message& message) { ADD_FAILURE() << message.text; }})
                   .value()) {
    ImGui::GetIO().IniFilename = nullptr;
    use(format);
  }
  ~Fixture() override {
    renderer.reset();
    ImGui::DestroyContext(context);
  }

  /// Replaces the renderer and the target.
  void use(Format format, Extent size = {side, side}) {
    target = device.create_texture({.usage = Usage::target, .format = format, .size = size}).value();
    renderer.reset();
    renderer = Renderer::create(device, format).value();
  }

  template <class Layout>
  ImDrawData& lay_out(Layout layout, float scale = 1) {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {display.x / scale, display.y / scale};
    io.DisplayFramebufferScale = {scale, scale};
    ImGui::NewFrame();
    layout(*ImGui::GetBackgroundDrawList());
    ImGui::Render();
    return *ImGui::GetDrawData();
  }

  /// Lays out and draws one frame over black.
  template <class Layout>
  std::vector<Pixel> draw(Layout layout, float scale = 1) {
    Frame frame = device.begin_frame().value();
    frame.render({.color = {{.target = target, .clear = Color{}}}});
    renderer->render(frame, target, lay_out(layout, scale)).value();
    frame.present().value();
    return read_target();
  }

  std::vector<Pixel> read_target() { return device.read(target.handle()).value().wait_as<Pixel>().value(); }

  Device device;
  ImVec2 display{side, side};  ///< in pixels
  Texture target;
  ImGuiContext* context = ImGui::CreateContext();
  std::optional<Renderer> renderer;
};

}  // namespace fenceline::imgui
