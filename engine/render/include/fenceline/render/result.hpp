#pragma once

#include <concepts>
#include <optional>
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

/// A value or an Error. Unlike std::expected, value() prints the cause before it aborts, and needs no exceptions.
/// Thread safety: a plain value.
template <class T = void>
class [[nodiscard]] Result {
 public:
  template <std::convertible_to<T> From = T>
  Result(From&& value) : value_(std::forward<From>(value)) {}  // NOLINT(bugprone-forwarding-reference-overload)
  Result(Error error) : error_(std::move(error)) {}

  /// Whether the call succeeded.
  explicit operator bool() const { return !error_; }
  /// Why it did not. Only for a failed result.
  [[nodiscard]] const Error& error() const { return *error_; }

  /// The value. Aborts with the error's message if there is none.
  T& value() & { return const_cast<T&>(std::as_const(*this).value()); }
  T value() && { return std::move(value()); }
  const T& value() const& {
    if (error_) abort_with(*error_);
    return *value_;
  }
  T& operator*() & { return value(); }
  T operator*() && { return std::move(value()); }
  const T& operator*() const& { return value(); }
  T* operator->() { return &value(); }
  const T* operator->() const { return &value(); }

 private:
  std::optional<T> value_;
  std::optional<Error> error_;
};

/// Success, which is `{}`, or an Error.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() {}
  Result(Error error) : error_(std::move(error)) {}

  /// Whether the call succeeded.
  explicit operator bool() const { return !error_; }
  /// Why it did not. Only for a failed result.
  [[nodiscard]] const Error& error() const { return *error_; }
  /// Aborts with the error's message if the call failed.
  void value() const {
    if (error_) abort_with(*error_);
  }

 private:
  std::optional<Error> error_;
};

}  // namespace fenceline

/// Returns from the enclosing function with the error of a failed Result.
#define FENCELINE_TRY(...)                                                                    \
  do {                                                                                        \
    if (const auto& tried_result = (__VA_ARGS__); !tried_result) return tried_result.error(); \
  } while (false)
