#pragma once

#include <fenceline/imgui.hpp>
#include <memory>

#include "app/options.hpp"
#include "app/scene_loader.hpp"

namespace viewer {

/// All that is drawn over the scene. It owns the ImGui context, so there is one at a time.
class Hud {
 public:
  Hud(fenceline::Device& device, fenceline::Format format, bool visible);

  /// Takes the pointer's position in pixels.
  void pointer_moved(glm::vec2 position) const;
  void pointer_button(int button, bool down);
  void scroll(float steps);
  /// Whether a pointer at this pixel belongs to the HUD, and not to the camera.
  [[nodiscard]] bool covers(glm::vec2 position) const;

  void set_scale(float scale) { scale_ = scale; }
  void toggle_panel() { panel_visible_ = !panel_visible_; }
  void toggle_help() { help_visible_ = !help_visible_; }
  /// Shows a line for a few seconds, unless the panel is hidden.
  void notify(std::string text);
  /// Shows a line until the next call; an empty one shows nothing.
  void set_error(std::string text) { error_ = std::move(text); }

  /// Lays out one frame, and lets the user change `controls`.
  void update(double elapsed_seconds, fenceline::Extent size, const LoadedScene& shown, const Progress* loading,
              Controls& controls);
  /// Draws the last layout.
  void render(fenceline::Commands& commands, fenceline::TextureHandle target);

 private:
  struct Context {
    Context();
    Context(const Context&) = delete;
    ~Context();
  };

  void panel(const LoadedScene& shown, Controls& controls);
  void timings();
  void messages(const Progress* loading);

  fenceline::Device& device_;
  Context context_;
  fenceline::imgui::Renderer renderer_;
  fenceline::imgui::MemoryPanel memory_;
  fenceline::imgui::History frame_times_;
  float scale_ = 1;
  glm::vec2 panel_corner_{0};  ///< its bottom right, in points
  bool popup_is_open_ = false;
  bool panel_visible_;
  bool help_visible_ = false;
  bool has_measured_ = false;
  std::string error_;
  std::string notice_;
  double notice_until_ = 0;
};

}  // namespace viewer
