#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace fenceline {

/// A move-only `void()` function. One that captures a few plain handles is stored without an allocation.
/// Thread safety: that of std::function.
class Deleter {
 public:
  template <std::invocable Function>
    requires(!std::same_as<Function, Deleter>)
  Deleter(Function function) {
    if constexpr (std::is_trivially_copyable_v<Function> && sizeof(Function) <= sizeof(Storage) &&
                  alignof(Function) <= alignof(Storage)) {
      ::new (&storage_) Function(std::move(function));
      call_ = [](Storage& storage) { (*std::launder(reinterpret_cast<Function*>(&storage)))(); };
    } else {
      storage_.boxed = new Function(std::move(function));
      call_ = [](Storage& storage) { (*static_cast<Function*>(storage.boxed))(); };
      unbox_ = [](void* boxed) { delete static_cast<Function*>(boxed); };
    }
  }
  Deleter(Deleter&& other) noexcept
      : storage_(other.storage_), call_(other.call_), unbox_(std::exchange(other.unbox_, nullptr)) {}
  Deleter& operator=(Deleter&&) = delete;
  ~Deleter() {
    if (unbox_ != nullptr) unbox_(storage_.boxed);
  }

  /// Calls the function.
  void operator()() { call_(storage_); }

 private:
  union Storage {
    void* boxed;
    std::byte bytes[4 * sizeof(void*)];
  };
  Storage storage_;
  void (*call_)(Storage&) = nullptr;
  void (*unbox_)(void*) = nullptr;
};

}  // namespace fenceline
