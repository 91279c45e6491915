#pragma once

#include <fenceline/render/result.hpp>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace viewer {

/// Ends a load, or the program. Its text is one sentence for the user.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Streams its arguments into one string.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Failure(join(parts...));
}

/// The value of an engine call, or a Failure with its message.
template <class T>
T check(fenceline::Result<T>&& result) {
  if (!result) fail(result.error().message);
  return std::move(result).value();
}

}  // namespace viewer
