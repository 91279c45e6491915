#pragma once

#include <utility>

namespace fenceline {

/// Move-only owner of a plain handle, such as a VkBuffer. Calls `deleter(handle)` once, unless the handle is null.
/// Give it a deleter that retires, and it can be dropped while the GPU still uses the handle.
/// Thread safety: that of std::unique_ptr.
template <class Handle, class Deleter>
class unique_handle {
 public:
  unique_handle() = default;
  explicit unique_handle(Handle handle, Deleter deleter = {}) : handle_(handle), deleter_(std::move(deleter)) {}
  unique_handle(unique_handle&& other) noexcept : handle_(other.release()), deleter_(std::move(other.deleter_)) {}
  unique_handle& operator=(unique_handle&& other) noexcept {
    if (this != &other) {
      reset(other.release());
      deleter_ = std::move(other.deleter_);
    }
    return *this;
  }
  ~unique_handle() { reset(); }

  /// The handle, which stays owned.
  [[nodiscard]] Handle get() const { return handle_; }
  /// The deleter that the handle will be given to.
  [[nodiscard]] const Deleter& get_deleter() const { return deleter_; }
  /// Whether it owns a handle.
  explicit operator bool() const { return handle_ != Handle{}; }

  /// Gives up the handle without deleting it.
  [[nodiscard]] Handle release() { return std::exchange(handle_, Handle{}); }

  /// Deletes the handle, and takes another.
  void reset(Handle replacement = {}) {
    if (const Handle old = std::exchange(handle_, replacement); old != Handle{}) deleter_(old);
  }

 private:
  Handle handle_{};
  [[no_unique_address]] Deleter deleter_{};
};

}  // namespace fenceline
