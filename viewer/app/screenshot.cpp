#include "app/screenshot.hpp"

#include <libdeflate.h>

#include <memory>

#include "support/failure.hpp"
#include "support/files.hpp"

namespace viewer {

using namespace fenceline;

namespace {

// libpng can only use zlib, which would take longer over this than loading a small model does.

std::string big_endian(std::uint32_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string png_chunk(std::string_view type, std::string_view data) {
  const std::string body = std::string(type).append(data);
  return big_endian(data.size()) + body + big_endian(libdeflate_crc32(0, body.data(), body.size()));
}

std::string png_file(Extent size, const Blob& rows) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const Blob packed(libdeflate_zlib_compress_bound(compressor.get(), rows.size()));
  const std::size_t length =
      libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.data(), packed.size());
  const std::string rgb_of_8_bits{8, 2, 0, 0, 0};
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", big_endian(size.width) + big_endian(size.height) + rgb_of_8_bits) +
         png_chunk("IDAT", packed.slice(0, length).text()) + png_chunk("IEND", {});
}

}  // namespace

Screenshot::Screenshot(Commands& commands, TextureHandle target, Extent size, Format format)
    : size_(size), blue_first_(format == Format::bgra8_srgb) {
  commands.copy([&](CopyPass& pass) { pixels_ = pass.read(target); });
}

void Screenshot::write(const std::filesystem::path& path) const {
  const auto* pixel = reinterpret_cast<const std::uint8_t*>(check(pixels_.wait()).data());
  const Blob rows((std::size_t{3} * size_.width + 1) * size_.height);
  std::uint8_t* out = rows.data();
  const int red = blue_first_ ? 2 : 0;
  for (std::uint32_t y = 0; y < size_.height; ++y) {
    *out++ = 0;  // the row has no filter
    for (std::uint32_t x = 0; x < size_.width; ++x, pixel += 4) {
      *out++ = pixel[red];
      *out++ = pixel[1];
      *out++ = pixel[2 - red];
    }
  }
  write_file(path, png_file(size_, rows));
}

std::filesystem::path unused_screenshot_path() {
  for (int number = 1;; ++number) {
    std::filesystem::path path = std::filesystem::absolute(join("screenshot-", number, ".png"));
    if (!exists(path)) return path;
  }
}

}  // namespace viewer
