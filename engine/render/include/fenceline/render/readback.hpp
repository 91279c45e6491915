#pragma once

#include <cstddef>
#include <fenceline/render/handles.hpp>
#include <fenceline/render/result.hpp>
#include <memory>
#include <span>
#include <vector>

namespace fenceline {

/// Bytes on their way back from the GPU. Thread safety: as an Owner; its const members may run on any thread.
class Readback {
 public:
  Readback() = default;
  Readback(std::shared_ptr<detail::Core> core, Buffer buffer) : core_(std::move(core)), buffer_(std::move(buffer)) {}

  /// Whether wait would return at once, because the bytes have arrived or never will.
  [[nodiscard]] bool ready() const;

  /// Waits for the bytes, which last as long as this and the Device. Fails if their commands were not submitted.
  Result<std::span<const std::byte>> wait() const&;
  void wait() const&& = delete;  ///< the bytes would go with the temporary; use wait_as

  /// Waits, and copies the bytes out as values of one type. It is safe even while another thread drops the Device.
  template <class T>
  Result<std::vector<T>> wait_as() const {
    const auto bytes = wait();
    if (!bytes) return bytes.error();
    std::vector<T> values(bytes->size() / sizeof(T));
    FENCELINE_TRY(copy_to(values.data(), values.size() * sizeof(T)));
    return values;
  }

 private:
  Result<> copy_to(void* target, std::size_t size) const;

  std::shared_ptr<detail::Core> core_;
  Buffer buffer_;
};

}  // namespace fenceline
