#include "gltf/images.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <cstring>

#include "support/failure.hpp"

namespace viewer::gltf {

namespace {

/// Each codec reads the size, and also the pixels if `rgba` is not null. It sets `error` if it cannot.
struct Reading {
  std::span<const std::uint8_t> file;
  std::uint8_t* rgba = nullptr;
  fenceline::Extent size{};
  std::string error{};
};

fenceline::Extent extent(int width, int height) {
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

// libpng's simplified interface would apply gamma, and it reports errors by longjmp: nothing here has a destructor.
void read_png_rows(png_structp png, png_infop info, Reading& reading) {
  if (setjmp(png_jmpbuf(png))) return;
  png_set_read_fn(png, &reading, [](png_structp from, png_bytep out, std::size_t size) {
    std::span<const std::uint8_t>& rest = static_cast<Reading*>(png_get_io_ptr(from))->file;
    if (size > rest.size()) png_error(from, "it is cut short");
    std::memcpy(out, rest.data(), size);
    rest = rest.subspan(size);
  });
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips text and profiles
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);             // the caller has the real limit
  png_read_info(png, info);
  reading.size = {png_get_image_width(png, info), png_get_image_height(png, info)};
  if (reading.rgba == nullptr) return;

  png_set_expand(png);
  png_set_scale_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t row = 0; row < reading.size.height; ++row) {
      png_read_row(png, reading.rgba + row * reading.size.width * 4, nullptr);
    }
  }
}

void read_png(Reading& reading) {
  const auto on_error = [](png_structp png, png_const_charp message) {
    static_cast<Reading*>(png_get_error_ptr(png))->error = message;
    png_longjmp(png, 1);
  };
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, on_error, [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);
  if (info != nullptr) read_png_rows(png, info, reading);
  const bool started = info != nullptr;
  png_destroy_read_struct(&png, &info, nullptr);
  if (!started) throw std::bad_alloc();
}

void read_jpeg(Reading& reading, bool stop_on_warning) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  tjhandle jpeg = owner.get();
  if (jpeg == nullptr) throw std::bad_alloc();
  tj3Set(jpeg, TJPARAM_STOPONWARNING, stop_on_warning);
  tj3Set(jpeg, TJPARAM_SCANLIMIT, 500);  // each scan of a progressive file costs a pass over the image
  const auto [data, size] = std::pair(reading.file.data(), reading.file.size());
  const int status = reading.rgba == nullptr ? tj3DecompressHeader(jpeg, data, size)
                                             : tj3Decompress8(jpeg, data, size, reading.rgba, 0, TJPF_RGBA);
  reading.size = extent(std::max(tj3Get(jpeg, TJPARAM_JPEGWIDTH), 0), std::max(tj3Get(jpeg, TJPARAM_JPEGHEIGHT), 0));
  if (status == 0) return;

  // Cameras write files that earn a warning and are fine. Missing data earns only a warning too, and is not.
  const std::string message = tj3GetErrorStr(jpeg);
  if (tj3GetErrorCode(jpeg) == TJERR_FATAL || message.find("remature end") != std::string::npos) {
    reading.error = message;
  } else if (stop_on_warning) {
    read_jpeg(reading, false);
  }
}

void read_webp(Reading& reading) {
  const auto [data, size] = std::pair(reading.file.data(), reading.file.size());
  int width = 0;
  int height = 0;
  if (WebPGetInfo(data, size, &width, &height) == 0 ||
      (reading.rgba && !WebPDecodeRGBAInto(data, size, reading.rgba, std::size_t{4} * width * height, 4 * width))) {
    reading.error = "its WebP data is damaged, cut short or animated";
  }
  reading.size = extent(width, height);
}

fenceline::Extent read(const Blob& file, const std::string& name, std::uint8_t* rgba) {
  Reading reading{{file.data(), file.size()}, rgba};
  const std::string_view start = file.text();
  if (start.starts_with("\x89PNG")) {
    read_png(reading);
  } else if (start.starts_with("\xff\xd8")) {
    read_jpeg(reading, true);
  } else if (start.starts_with("RIFF")) {
    read_webp(reading);
  } else {
    reading.error = start.starts_with("\xabKTX") ? "it is KTX2, which is not supported" : "it is not PNG, JPEG or WebP";
  }
  if (reading.error.empty() && (reading.size.width == 0 || reading.size.height == 0))
    reading.error = "it has no pixels";
  if (!reading.error.empty()) fail("cannot decode the image \"", name, "\": ", reading.error);
  return reading.size;
}

}  // namespace

fenceline::Extent image_size(const Blob& file, const std::string& name) { return read(file, name, nullptr); }

Blob decode_image(const Blob& file, const std::string& name) {
  const fenceline::Extent size = image_size(file, name);
  Blob rgba(std::size_t{4} * size.width * size.height);
  read(file, name, rgba.data());
  return rgba;
}

}  // namespace viewer::gltf
