#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace viewer {

/// Bytes with shared ownership: a slice keeps the whole alive.
class Blob {
 public:
  Blob() = default;
  /// Leaves the bytes unset, so that pages cost nothing until they are written.
  explicit Blob(std::size_t size) : owner_(new std::uint8_t[size]), bytes_(owner_.get(), size) {}

  [[nodiscard]] std::uint8_t* data() const { return bytes_.data(); }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::string_view text() const { return {reinterpret_cast<const char*>(data()), size()}; }
  [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t length) const {
    return offset <= size() && length <= size() - offset;
  }
  /// Only for a range that it holds.
  [[nodiscard]] Blob slice(std::size_t offset, std::size_t length) const {
    Blob part = *this;
    part.bytes_ = bytes_.subspan(offset, length);
    return part;
  }

 private:
  std::shared_ptr<std::uint8_t[]> owner_;
  std::span<std::uint8_t> bytes_;
};

/// What changes when a file is saved. A missing file has one too.
struct FileStamp {
  explicit FileStamp(std::filesystem::path file);
  friend bool operator==(const FileStamp&, const FileStamp&) = default;

  std::filesystem::path path;
  std::filesystem::file_time_type written;
  std::uintmax_t size = 0;
};

/// Fails for anything but a regular file, since a pipe or a device may never end.
std::uint64_t regular_file_size(const std::filesystem::path& path);
/// Reads the first `size` bytes.
Blob read_file(const std::filesystem::path& path, std::uint64_t size);
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace viewer
