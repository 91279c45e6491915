#include "shell/run.hpp"

#include <iostream>

#include "app/command_line.hpp"
#include "shell/backend.hpp"
#include "shell/window.hpp"
#include "support/text.hpp"

namespace viewer {

using namespace fenceline;

namespace {

void run_in_window(Window& window, Device& device, const Options& options, const Diagnostics& diagnostics) {
  Surface surface = create_window_surface(device, window.handle(), {window.size(), options.controls.present_mode});
  Application application(device, surface, options, diagnostics);
  window.run(application);
  application.finish();
}

void run_offscreen(Device& device, Options options, const Diagnostics& diagnostics) {
  // Nobody would see anything otherwise.
  const bool has_purpose =
      options.headless && (options.frames || !options.stats.empty() || !options.memory_dump.empty());
  const bool names_screenshot = options.screenshot.empty() && !has_purpose;
  if (names_screenshot) options.screenshot = unused_screenshot_path();
  options.frames = options.frames.value_or(1);

  const Extent size = options.size.value_or(default_size);
  Surface surface = check(device.create_surface({size, options.controls.present_mode}));
  Application application(device, surface, options, diagnostics);
  application.resize(size, 1);
  application.wait_for_scene();
  for (auto then = std::chrono::steady_clock::now(); !application.done();) {
    const auto now = std::chrono::steady_clock::now();
    application.frame(std::chrono::duration<double>(now - std::exchange(then, now)).count());
  }
  application.finish();
  if (names_screenshot || !options.headless) {
    std::cout << (options.headless ? "Wrote " : "There is no display, so the picture is in ")
              << display_name(options.screenshot) << '\n';
  }
}

/// A long run should not end in finding that its results have nowhere to go.
void check_output_folders(const Options& options) {
  for (const std::filesystem::path& path : {options.screenshot, options.stats, options.memory_dump}) {
    if (path.has_parent_path() && !is_directory(path.parent_path())) {
      fail("cannot write \"", display_name(path), "\": its folder does not exist");
    }
  }
}

void run_with(const Options& options, Diagnostics& diagnostics) {
  if (options.list_devices) {
    for (const AdapterInfo& adapter : list_adapters(options.backend)) {
      std::cout << adapter.name << (adapter.software ? " (software)" : "") << '\n';
    }
    return;
  }
  check_output_folders(options);
  const std::unique_ptr<Window> window = options.headless ? nullptr : Window::open(options);
  Device device = create_device(options.backend, diagnostics.device_desc(options));
  if (window) {
    run_in_window(*window, device, options, diagnostics);
  } else {
    run_offscreen(device, options, diagnostics);
  }
}

}  // namespace

int run(int argc, char** argv) {
  const std::variant<Options, int> parsed = parse_command_line(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  Diagnostics diagnostics;
  diagnostics.attempt([&] { run_with(std::get<Options>(parsed), diagnostics); });
  return diagnostics.exit_status();
}

}  // namespace viewer
