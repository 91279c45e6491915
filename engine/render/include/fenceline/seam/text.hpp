#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace fenceline::seam {

inline void append_text(std::string& to, std::string_view part) { to += part; }
template <std::integral Number>
void append_text(std::string& to, Number part) {
  to += std::to_string(part);
}

/// Joins strings and numbers into a message.
template <class... Parts>
[[nodiscard]] std::string text(const Parts&... parts) {
  std::string joined;
  (append_text(joined, parts), ...);
  return joined;
}

}  // namespace fenceline::seam
