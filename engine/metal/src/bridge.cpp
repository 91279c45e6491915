#include "../bridge.h"

#include <cstdio>
#include <fenceline/metal/application.hpp>

#include "cocoa.hpp"

using namespace fenceline;
using namespace fenceline::metal;

namespace {

char default_name[] = "fenceline";
char* default_arguments[] = {default_name, nullptr};

// The engine's only global state. It has no destructor, so a process that exits without a shutdown tears nothing down.
struct {
  Launch launch{.argument_count = 1, .arguments = default_arguments};
  Application* application = nullptr;
  int status = 0;  // of a start that failed
} bridge;

template <class Member, class... Arguments>
void forward(Member member, Arguments... arguments) {
  if (bridge.application == nullptr) return;
  const AutoreleasePool pool;
  (bridge.application->*member)(arguments...);
}

}  // namespace

void engine_set_arguments(int count, char** arguments) {
  if (count >= 1 && arguments != nullptr) bridge.launch = {.argument_count = count, .arguments = arguments};
}

bool engine_attach_layer(void* layer) {
  if (layer == nullptr || bridge.application != nullptr) {
    std::fputs(layer == nullptr ? "engine_attach_layer: the layer is null\n"
                                : "engine_attach_layer: a layer is attached already; call engine_shutdown first\n",
               stderr);
    bridge.status = 1;
    return false;
  }
  const AutoreleasePool pool;
  Launch launch = std::exchange(bridge.launch, {.argument_count = 1, .arguments = default_arguments});
  launch.layer = static_cast<CA::MetalLayer*>(layer);
  const CGSize size = launch.layer->drawableSize();
  launch.size = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};

  auto started = start_application(launch);
  if (const int* status = std::get_if<int>(&started)) {
    bridge.status = *status;
  } else {
    bridge.application = std::get_if<std::unique_ptr<Application>>(&started)->release();
  }
  return bridge.application != nullptr;
}

bool engine_frame(double dt) {
  const AutoreleasePool pool;
  return bridge.application != nullptr && bridge.application->frame(dt);
}

int engine_shutdown(void) {
  const AutoreleasePool pool;
  const std::unique_ptr<Application> application(std::exchange(bridge.application, nullptr));
  const int status = std::exchange(bridge.status, 0);
  return application ? application->shutdown() : status;
}

void engine_resize(uint32_t width, uint32_t height, double scale) {
  forward(&Application::resize, Extent{width, height}, static_cast<float>(scale));
}

void engine_pointer_moved(double x, double y) {
  forward(&Application::pointer_moved, static_cast<float>(x), static_cast<float>(y));
}

void engine_pointer_button(int button, bool down, bool shift) {
  if (button >= 0 && button <= 2) forward(&Application::pointer_button, static_cast<Button>(button), down, shift);
}

void engine_scroll(double steps) { forward(&Application::scroll, static_cast<float>(steps)); }
void engine_key(uint32_t character) { forward(&Application::key, static_cast<char32_t>(character)); }

void engine_open_file(const char* path) {
  if (path != nullptr) forward(&Application::open_file, path);
}
