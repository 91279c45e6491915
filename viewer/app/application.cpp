#include "app/application.hpp"

#include "scene/built_in.hpp"
#include "support/text.hpp"

namespace viewer {

using namespace fenceline;

namespace {

std::uint32_t checked_samples(const Device& device, Format format, const Options& options) {
  // In software, multisampling a dense model takes four times as long.
  const std::uint32_t wanted =
      options.samples.value_or(device.info().adapter.software && !options.model.empty() ? 1 : 4);
  std::string offered = "1";
  for (std::uint32_t samples = 2; samples <= 16; samples *= 2) {
    if (!device.supports(format, Usage::target, samples) || !device.supports(depth_format, Usage::target, samples))
      continue;
    if (samples == wanted) return wanted;
    offered += join(", ", samples);
  }
  if (wanted != 1) fail(device.info().adapter.name, " does not have --msaa ", wanted, "; it has ", offered);
  return wanted;
}

}  // namespace

Application::Application(Device& device, Surface& surface, const Options& options, const Diagnostics& diagnostics)
    : device_(device),
      surface_(surface),
      options_(options),
      diagnostics_(diagnostics),
      controls_(options.controls),
      pipelines_(device, surface.format(), checked_samples(device, surface.format(), options), options.shading),
      loader_(device, pipelines_, options.model),
      renderer_(device, pipelines_, options.background),
      hud_(device, surface.format(), options.hud),
      camera_(options.fov) {}

void Application::resize(Extent pixels, float scale) {
  surface_.resize(pixels);
  if (pixels.width != 0 && pixels.height != 0) size_ = pixels;
  hud_.set_scale(scale);
}

void Application::pointer_moved(float x, float y) {
  const glm::vec2 position(x, y);
  const glm::vec2 moved = (position - std::exchange(pointer_, position)) / static_cast<float>(size_.height);
  if (drag_ == Drag::orbit) camera_.orbit(moved);
  if (drag_ == Drag::pan) camera_.pan(moved);
  hud_.pointer_moved(position);
}

void Application::pointer_button(Button button, bool down, bool shift) {
  hud_.pointer_button(static_cast<int>(button), down);
  drag_ = !down || hud_.covers(pointer_) ? Drag::none : button == Button::left && !shift ? Drag::orbit : Drag::pan;
}

void Application::scroll(float steps) {
  hud_.scroll(steps);
  if (!hud_.covers(pointer_)) camera_.zoom(steps);
}

void Application::key(char32_t character) {
  switch (character) {
    case 'f':
    case 'F': frame_all(); break;
    case 's':
    case 'S': screenshot_wanted_ = true; break;
    case 'h':
    case 'H':
    case '?': hud_.toggle_help(); break;
    case '\t': hud_.toggle_panel(); break;
    case '\x1b': quit_ = true; break;
    default: break;
  }
}

void Application::frame_all() {
  if (shown_.scene)
    camera_.frame(shown_.scene->bounds(), static_cast<float>(size_.width) / static_cast<float>(size_.height));
}

void Application::place_camera(bool is_first_scene) {
  if (is_first_scene && options_.camera) {
    camera_.look((*options_.camera)[0], (*options_.camera)[1]);
  } else if (shown_.path.empty()) {
    camera_.look(built_in_eye, built_in_target);
  } else {
    camera_.reset_direction();
    frame_all();
  }
}

void Application::show(LoadedScene loaded) {
  const bool is_first_scene = !shown_.scene;
  if (!loaded.scene && is_first_scene) fail(loaded.error);
  hud_.set_error(loaded.error);
  if (!loaded.scene) {
    report(loaded.error);
    return;
  }
  for (const std::string& warning : loaded.warnings) {
    report(warning);
    hud_.notify(warning);
  }
  const bool is_reload = !is_first_scene && loaded.path == shown_.path;
  shown_ = std::move(loaded);  // drops the old scene, which the frames in flight are still drawing
  renderer_.invalidate_shadow();
  if (!is_reload) place_camera(is_first_scene);
}

void Application::apply(const Controls& controls) {
  if (controls.frames_in_flight != controls_.frames_in_flight) device_.set_frames_in_flight(controls.frames_in_flight);
  if (controls.present_mode != controls_.present_mode) surface_.set_present_mode(controls.present_mode);
  controls_ = controls;
}

void Application::record(Commands& commands, TextureHandle target, double elapsed_seconds) {
  if (shown_.scene) shown_.scene->churn(commands, controls_.churn);
  renderer_.render(commands, target, size_, shown_.scene.get(), camera_);
  hud_.update(elapsed_seconds, size_, shown_, loader_.progress(), edited_controls_);
  hud_.render(commands, target);
}

bool Application::frame(double elapsed_seconds) {
  if (std::optional<LoadedScene> loaded = loader_.poll(elapsed_seconds)) show(std::move(*loaded));
  if (saving_.valid() && saving_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    report_saved_screenshot();
  apply(edited_controls_);

  Frame frame = check(device_.begin_frame(surface_));
  if (frame.skipped()) return false;
  size_ = frame.size();
  record(frame, frame.backbuffer(), elapsed_seconds);

  const auto capture = [&] { return Screenshot(frame, frame.backbuffer(), size_, surface_.format()); };
  if (shown_.scene && totals_.frames + 1 == options_.frames && !options_.screenshot.empty()) last_frame_ = capture();
  std::optional<Screenshot> wanted;
  if (!saving_.valid() && std::exchange(screenshot_wanted_, false)) wanted = capture();
  check(frame.present());

  if (shown_.scene) totals_.add(device_.last_frame());
  if (wanted) {
    saving_ = std::async(std::launch::async, [screenshot = std::move(*wanted)] {
      std::filesystem::path path = unused_screenshot_path();
      screenshot.write(path);
      return path;
    });
  }
  return true;
}

void Application::report_saved_screenshot() {
  try {
    const std::string text = "wrote " + display_name(saving_.get());
    report(text);
    hud_.notify(text);
  } catch (const std::exception& error) {
    report(error.what());
    hud_.set_error(error.what());
  }
}

/// The user closed the window, so no frame knew that it was the last; and a minimised window has no image to draw to.
Screenshot Application::capture_offscreen() {
  const Texture target = check(device_.create_texture(
      {.name = "screenshot", .usage = Usage::target, .format = surface_.format(), .size = size_}));
  Frame frame = check(device_.begin_frame());
  record(frame, target, 0);
  Screenshot screenshot(frame, target, size_, surface_.format());
  check(frame.present());
  return screenshot;
}

void Application::finish() {
  if (saving_.valid()) report_saved_screenshot();
  // Before the wait, so that they show the frame loop as it ran, with its retired bytes.
  if (!options_.memory_dump.empty()) write_file(options_.memory_dump, memory_dump_json(device_, shown_));
  if (!options_.stats.empty()) {
    write_file(options_.stats, stats_json(device_, shown_, totals_, controls_, diagnostics_.validation_messages()));
  }
  if (!options_.screenshot.empty()) {
    (last_frame_ ? std::move(*last_frame_) : capture_offscreen()).write(options_.screenshot);
  }
  check(device_.wait_idle());  // a device that was lost in the last frames is an error too
}

}  // namespace viewer
