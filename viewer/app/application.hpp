#pragma once

#include <future>

#include "app/diagnostics.hpp"
#include "app/figures.hpp"
#include "app/hud.hpp"
#include "app/screenshot.hpp"
#include "render/scene_renderer.hpp"

namespace viewer {

enum class Button : std::uint8_t { left, right, middle };

/// The viewer, apart from any window system. A shell feeds it events and frames, from one thread.
/// An error that ends the program is thrown as a Failure.
class Application {
 public:
  /// Starts to load the options' model. The device, the surface and the diagnostics must outlive it.
  Application(fenceline::Device& device, fenceline::Surface& surface, const Options& options,
              const Diagnostics& diagnostics);

  /// `scale` is the display's: how many pixels make a point. Call it before the first frame too.
  void resize(fenceline::Extent pixels, float scale);
  /// In pixels, from the top left.
  void pointer_moved(float x, float y);
  void pointer_button(Button button, bool down, bool shift = false);
  /// Steps of a wheel; positive ones are away from the user.
  void scroll(float steps);
  /// The character that a key types, with '\t' for Tab and '\x1b' for Escape.
  void key(char32_t character);
  /// Replaces the scene once the file has loaded. If it is broken, the scene stays.
  void open(const std::filesystem::path& path) { loader_.open(path); }

  /// For a shell with no window, which has nobody to show a progress bar to.
  void wait_for_scene() const { loader_.wait(); }
  /// Returns false if the frame was skipped, as it is while the window is minimised.
  bool frame(double elapsed_seconds);
  /// Whether the user has quit, or --frames have been shown.
  [[nodiscard]] bool done() const { return quit_ || (options_.frames && totals_.frames >= *options_.frames); }
  /// Writes the files that the options ask for.
  void finish();

  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] const LoadedScene& shown() const { return shown_; }

 private:
  enum class Drag : std::uint8_t { none, orbit, pan };

  void show(LoadedScene loaded);
  void place_camera(bool is_first_scene);
  void frame_all();
  void apply(const Controls& controls);
  void record(fenceline::Commands& commands, fenceline::TextureHandle target, double elapsed_seconds);
  Screenshot capture_offscreen();
  void report_saved_screenshot();

  fenceline::Device& device_;
  fenceline::Surface& surface_;
  const Options options_;
  const Diagnostics& diagnostics_;
  Controls controls_;
  Controls edited_controls_ = controls_;  ///< they take effect between frames
  Pipelines pipelines_;
  SceneLoader loader_;
  SceneRenderer renderer_;
  Hud hud_;
  LoadedScene shown_;
  Camera camera_;

  fenceline::Extent size_ = default_size;  ///< the last one that was not empty
  glm::vec2 pointer_{0};
  Drag drag_ = Drag::none;
  bool quit_ = false;
  FrameTotals totals_;
  std::optional<Screenshot> last_frame_;
  bool screenshot_wanted_ = false;
  std::future<std::filesystem::path> saving_;
};

}  // namespace viewer
