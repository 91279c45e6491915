#include "app/screenshot.hpp"

#include <png.h>

#include "support/failure.hpp"
#include "support/files.hpp"

namespace viewer {

using namespace fenceline;

Screenshot::Screenshot(Commands& commands, TextureHandle target, Extent size, Format format)
    : size_(size), blue_first_(format == Format::bgra8_srgb) {
  commands.copy([&](CopyPass& pass) { pixels_ = pass.read(target); });
}

void Screenshot::write(const std::filesystem::path& path) const {
  const std::span<const std::byte> four_channels = check(pixels_.wait());
  const Blob three_channels(four_channels.size() / 4 * 3);
  for (std::size_t pixel = 0; pixel < four_channels.size() / 4; ++pixel) {
    std::memcpy(three_channels.data() + pixel * 3, four_channels.data() + pixel * 4, 3);
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = size_.width,
                  .height = size_.height,
                  .format = blue_first_ ? PNG_FORMAT_BGR : PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  const Blob file(size);
  if (png_image_write_to_memory(&image, file.data(), &size, 0, three_channels.data(), 0, nullptr) == 0) {
    fail("cannot encode the screenshot: ", image.message);
  }
  write_file(path, file.slice(0, size).text());
}

std::filesystem::path unused_screenshot_path() {
  for (int number = 1;; ++number) {
    std::filesystem::path path = std::filesystem::absolute(join("screenshot-", number, ".png"));
    if (!exists(path)) return path;
  }
}

}  // namespace viewer
