#pragma once

#include <fenceline/render.hpp>
#include <filesystem>

namespace viewer {

/// A frame on its way back from the GPU.
class Screenshot {
 public:
  /// Records the read-back of an 8-bit target.
  Screenshot(fenceline::Commands& commands, fenceline::TextureHandle target, fenceline::Extent size,
             fenceline::Format format);

  /// Waits for the pixels, once the commands have been submitted, and writes a PNG. Any thread may call it.
  void write(const std::filesystem::path& path) const;

 private:
  fenceline::Readback pixels_;
  fenceline::Extent size_;
  bool blue_first_;
};

/// The first of screenshot-1.png, screenshot-2.png... that the current folder lacks.
std::filesystem::path unused_screenshot_path();

}  // namespace viewer
