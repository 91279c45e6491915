#pragma once

#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>

namespace fenceline {

/// A view of the bytes of one plain value, or of an array, vector or span of them. The engine copies them before the
/// call that they are given to returns. Thread safety: a plain value.
class Bytes {
 public:
  Bytes() {}
  Bytes(const void* data, std::size_t size) : data_(static_cast<const std::byte*>(data)), size_(size) {}

  template <class T>
  Bytes(const T& source) {
    if constexpr (requires { std::span(source); }) {
      view(std::data(source), std::size(source));
    } else {
      view(&source, 1);
    }
  }

  [[nodiscard]] const std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// The size of one element. The engine places vertices so that draws from different buffers can be merged.
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  template <class T>
  void view(const T* first, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>, "the GPU can read only plain values");
    data_ = reinterpret_cast<const std::byte*>(first);
    size_ = count * sizeof(T);
    stride_ = sizeof(T);
  }

  const std::byte* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t stride_ = 1;
};

}  // namespace fenceline
