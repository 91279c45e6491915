#pragma once

#include <memory>

#include "app/application.hpp"

struct GLFWwindow;

namespace viewer {

/// A GLFW window that drives an Application.
class Window {
 public:
  /// Null if there is no display.
  static std::unique_ptr<Window> open(const Options& options);
  Window(const Window&) = delete;
  ~Window();

  [[nodiscard]] GLFWwindow* handle() const { return window_; }
  /// In pixels; empty while it is minimised.
  [[nodiscard]] fenceline::Extent size() const;
  /// Returns when the window is closed or the application is done.
  void run(Application& application);

 private:
  Window() = default;
  void forward_input(Application& application);

  GLFWwindow* window_ = nullptr;
};

}  // namespace viewer
