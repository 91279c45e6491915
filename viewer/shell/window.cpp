#include "shell/window.hpp"

#include <GLFW/glfw3.h>

#include <cstdlib>

#include "support/text.hpp"

namespace viewer {

namespace {

Application& application_of(GLFWwindow* window) { return *static_cast<Application*>(glfwGetWindowUserPointer(window)); }

/// GLFW gives screen coordinates, which are pixels on X11 and Windows, but points on macOS and Wayland.
void move_pointer(GLFWwindow* window, double x, double y) {
  int width = 0;
  int pixels = 0;
  glfwGetWindowSize(window, &width, nullptr);
  glfwGetFramebufferSize(window, &pixels, nullptr);
  const double scale = width > 0 ? static_cast<double>(pixels) / width : 1;
  application_of(window).pointer_moved(static_cast<float>(x * scale), static_cast<float>(y * scale));
}

void press_button(GLFWwindow* window, int button, int action, int modifiers) {
  if (button > GLFW_MOUSE_BUTTON_MIDDLE) return;
  application_of(window).pointer_button(static_cast<Button>(button), action == GLFW_PRESS,
                                        (modifiers & GLFW_MOD_SHIFT) != 0);
}

void press_key(GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
  if (action != GLFW_PRESS) return;
  if (key == GLFW_KEY_ESCAPE) application_of(window).key('\x1b');
  if (key == GLFW_KEY_TAB) application_of(window).key('\t');
  if (key == GLFW_KEY_F1) application_of(window).key('?');
}

std::string title_of(const std::filesystem::path& model) {
  return model.empty() ? "Fenceline" : display_name(model.filename()) + " - Fenceline";
}

}  // namespace

std::unique_ptr<Window> Window::open(const Options& options) {
  // Looking for Wayland without this variable makes its library print an error.
  if (glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE && std::getenv("XDG_RUNTIME_DIR") == nullptr) {
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  }
  if (glfwInit() == GLFW_FALSE) return nullptr;
  std::unique_ptr<Window> window(new Window);
  if (glfwGetPlatform() == GLFW_PLATFORM_NULL) return nullptr;
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, options.size ? GLFW_FALSE : GLFW_TRUE);
  const auto width = static_cast<int>(options.size.value_or(default_size).width);
  const auto height = static_cast<int>(options.size.value_or(default_size).height);
  window->window_ = glfwCreateWindow(width, height, title_of({}).c_str(), nullptr, nullptr);
  if (window->window_ == nullptr) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    fail("cannot open a window (", cause ? cause : "no cause was given", "); use --headless");
  }
  // --size is in pixels, also where windows are measured in points.
  if (const auto pixels = static_cast<int>(window->size().width); options.size && pixels > width) {
    glfwSetWindowSize(window->window_, width * width / pixels, height * width / pixels);
  }
  return window;
}

Window::~Window() { glfwTerminate(); }

fenceline::Extent Window::size() const {
  int width = 0;
  int height = 0;
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE) glfwGetFramebufferSize(window_, &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

void Window::forward_input(Application& application) {
  glfwSetWindowUserPointer(window_, &application);
  glfwSetCursorPosCallback(window_, move_pointer);
  glfwSetMouseButtonCallback(window_, press_button);
  glfwSetKeyCallback(window_, press_key);
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) { application_of(window).key(character); });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double steps) {
    application_of(window).scroll(static_cast<float>(steps));
  });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    // A model is often dropped together with its buffers and images.
    std::filesystem::path chosen;
    for (const char* name : std::span(paths, count)) {
      const std::filesystem::path path = path_from_utf8(name);
      if (chosen.empty() || path.extension() == ".gltf" || path.extension() == ".glb") chosen = path;
    }
    if (!chosen.empty()) application_of(window).open(chosen);
  });
  double x = 0;
  double y = 0;
  glfwGetCursorPos(window_, &x, &y);
  move_pointer(window_, x, y);
}

void Window::run(Application& application) {
  forward_input(application);
  std::filesystem::path titled;
  double then = glfwGetTime();
  while (glfwWindowShouldClose(window_) == GLFW_FALSE && !application.done()) {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    application.resize(size(), scale);
    const double now = glfwGetTime();
    const bool drawn = application.frame(now - std::exchange(then, now));
    if (application.shown().path != titled) {
      titled = application.shown().path;
      glfwSetWindowTitle(window_, title_of(titled).c_str());
    }
    if (drawn) {
      glfwPollEvents();
    } else {
      glfwWaitEventsTimeout(0.05);
    }
  }
}

}  // namespace viewer
