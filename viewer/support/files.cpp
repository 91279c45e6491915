#include "support/files.hpp"

#include <cerrno>
#include <fstream>

#include "support/failure.hpp"
#include "support/text.hpp"

namespace viewer {

namespace {

[[noreturn]] void fail_to(std::string_view verb, const std::filesystem::path& path, const std::string& cause) {
  fail("cannot ", verb, " \"", display_name(path), "\": ", cause);
}

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

FileStamp::FileStamp(std::filesystem::path file) : path(std::move(file)) {
  std::error_code missing;
  written = std::filesystem::last_write_time(path, missing);
  size = std::filesystem::file_size(path, missing);
}

std::uint64_t regular_file_size(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) fail_to("read", path, error.message());
  if (is_directory(status)) fail_to("read", path, "it is a folder");
  if (!is_regular_file(status)) fail_to("read", path, "it is not a regular file");
  return std::filesystem::file_size(path);
}

Blob read_file(const std::filesystem::path& path, std::uint64_t size) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail_to("read", path, last_error());
  Blob bytes(size);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    fail_to("read", path, "it ended early");
  }
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
    fail_to("write", path, last_error());
  }
}

}  // namespace viewer
