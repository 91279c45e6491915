#pragma once

#include <array>
#include <fenceline/render.hpp>
#include <limits>
#include <string>
#include <vector>

namespace fenceline::imgui {

using fenceline::format_bytes;

/// The latest values of something, for a plot. Thread safety: a plain value.
class History {
 public:
  /// Adds a value in place of the oldest.
  void add(float value);
  /// Plots the values across the current window, from zero up, under a caption.
  void plot(const char* caption) const;

 private:
  std::array<float, 120> values_{};
  std::size_t oldest_ = 0;
};

/// Shows each heap's use and budget, bytes by category, retired bytes, plots, and the largest live resources.
/// Thread safety: as the ImGui context.
class MemoryPanel {
 public:
  /// Adds the panel to the current window. Call it once a frame.
  void draw(const Device& device);

 private:
  void draw_largest(const Device& device);

  History allocated_;
  History retired_;
  std::vector<ResourceReport> largest_;
  double largest_time_ = std::numeric_limits<double>::lowest();
};

}  // namespace fenceline::imgui
