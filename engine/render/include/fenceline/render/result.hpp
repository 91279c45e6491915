#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <utility>

namespace fenceline {

/// The kind of an Error.
enum class ErrorCode {
  unavailable,    ///< no driver, device, layer or feature of the kind asked for
  out_of_memory,  ///< the budget is spent; a later call may succeed
  device_lost,    ///< the device is gone for good; drop it
  misuse,         ///< the call broke a rule, and the diagnostics callback has been told
};

/// Why a call failed. Thread safety: a plain value.
struct Error {
  ErrorCode code{};
  std::string message{};  ///< one sentence that names the cause
};

/// Prints the error and aborts.
[[noreturn]] void abort_with(const Error& error);

template <class T = void>
class Result;

/// Success, which is `{}`, or an Error. Thread safety: a plain value.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  [[gnu::cold]] Result(const Error& error);
  Result(Result&& other) noexcept : error_(std::exchange(other.error_, nullptr)) {}
  Result& operator=(Result&& other) noexcept {
    std::swap(error_, other.error_);
    return *this;
  }
  ~Result() {
    if (error_ != nullptr) [[unlikely]]
      free(error_);
  }

  /// Whether the call succeeded.
  explicit operator bool() const { return error_ == nullptr; }
  /// Why it did not. Aborts if it did.
  [[nodiscard, gnu::cold]] const Error& error() const;
  /// Aborts with the error's message if the call failed.
  void value() const {
    if (error_ != nullptr) [[unlikely]]
      abort_with(*error_);
  }

 private:
  [[gnu::cold]] static void free(const Error* error);

  const Error* error_ = nullptr;  // out of line, so that success costs one word
};

/// A value or an Error. Unlike std::expected, value() prints the cause before it aborts, and needs no exceptions.
/// Thread safety: a plain value.
template <class T>
class [[nodiscard]] Result {
 public:
  template <std::convertible_to<T> From = T>
  Result(From&& value) : value_(std::forward<From>(value)) {}  // NOLINT(bugprone-forwarding-reference-overload)
  Result(const Error& error) : status_(error) {}
  Result(Result&& other) noexcept {
    if (other) {
      std::construct_at(&value_, std::move(other.value_));
    } else {
      status_ = other.error();
    }
  }
  Result& operator=(Result&& other) noexcept {
    if (this == &other) return *this;
    std::destroy_at(this);
    return *std::construct_at(this, std::move(other));
  }
  ~Result() {
    if (status_) std::destroy_at(&value_);
  }

  /// Whether the call succeeded.
  explicit operator bool() const { return static_cast<bool>(status_); }
  /// Why it did not. Aborts if it did.
  [[nodiscard]] const Error& error() const { return status_.error(); }

  /// The value. Aborts with the error's message if there is none.
  T& value() & { return const_cast<T&>(std::as_const(*this).value()); }
  T value() && { return std::move(value()); }
  const T& value() const& {
    status_.value();
    return value_;
  }
  T& operator*() & { return value(); }
  T operator*() && { return std::move(value()); }
  const T& operator*() const& { return value(); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  Result<> status_;
  union {
    T value_;
  };
};

}  // namespace fenceline

/// Returns from the enclosing function with the error of a failed Result.
#define FENCELINE_TRY(...)                                                    \
  do {                                                                        \
    if (const auto& tried_result = (__VA_ARGS__); !tried_result) [[unlikely]] \
      return tried_result.error();                                            \
  } while (false)
