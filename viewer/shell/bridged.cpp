// The viewer as a program that engine/metal/bridge.h drives, for the Swift shell.
#include <fenceline/metal/application.hpp>

#include "app/application.hpp"
#include "app/command_line.hpp"
#include "support/text.hpp"

namespace viewer {
namespace {

using namespace fenceline;

class BridgedViewer final : public metal::Application {
 public:
  bool start(const metal::Launch& launch, const Options& options) {
    return diagnostics_.attempt([&] {
      if (options.backend == "vulkan" || options.headless || options.list_devices || options.size) {
        fail("this shell draws with Metal, in a window of its own size; use engine_viewer for those options");
      }
      running_ = std::make_unique<Running>(launch, options, diagnostics_);
      running_->application.resize(launch.size, 1);
    });
  }

  bool frame(double elapsed_seconds) override {
    call(&viewer::Application::frame, elapsed_seconds);
    return running_ && !running_->application.done();
  }

  int shutdown() override {
    call(&viewer::Application::finish);
    running_.reset();  // the device reports leaks as it goes
    return diagnostics_.exit_status();
  }

  void resize(Extent pixels, float scale) override { call(&viewer::Application::resize, pixels, scale); }
  void pointer_moved(float x, float y) override { call(&viewer::Application::pointer_moved, x, y); }
  void pointer_button(metal::Button button, bool down, bool shift) override {
    call(&viewer::Application::pointer_button, static_cast<Button>(button), down, shift);
  }
  void scroll(float steps) override { call(&viewer::Application::scroll, steps); }
  void key(char32_t character) override { call(&viewer::Application::key, character); }
  void open_file(const char* path) override { call(&viewer::Application::open, path_from_utf8(path)); }

 private:
  struct Running {
    Running(const metal::Launch& launch, const Options& options, Diagnostics& diagnostics)
        : device(check(metal::create_device(diagnostics.device_desc(options)))),
          surface(check(metal::create_surface(device, launch.layer, {launch.size, options.controls.present_mode}))),
          application(device, surface, options, diagnostics) {}

    Device device;
    Surface surface;
    viewer::Application application;
  };

  // An exception must not reach the shell, so a failure ends the viewer here.
  template <class Member, class... Arguments>
  void call(Member member, const Arguments&... arguments) {
    if (running_ && !diagnostics_.attempt([&] { (running_->application.*member)(arguments...); })) running_.reset();
  }

  Diagnostics diagnostics_;
  std::unique_ptr<Running> running_;
};

}  // namespace
}  // namespace viewer

std::variant<std::unique_ptr<fenceline::metal::Application>, int> fenceline::metal::start_application(
    const Launch& launch) {
  const auto parsed = viewer::parse_command_line(launch.argument_count, launch.arguments);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  auto application = std::make_unique<viewer::BridgedViewer>();
  if (!application->start(launch, std::get<viewer::Options>(parsed))) return 1;
  return application;
}
