#include "support/text.hpp"

#include <simdutf.h>

#include <algorithm>
#include <cstdio>

namespace viewer {

namespace {

/// How many bytes at the start of `text` make one character that a terminal would not act on; 0 if they do not.
std::size_t harmless_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return first >= 0x20 && first != 0x7f ? 1 : 0;
  const std::size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
  const std::string_view character = text.substr(0, length);
  if (!simdutf::validate_utf8(character.data(), character.size())) return 0;
  const bool c1_control = first == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0;
  return c1_control ? 0 : length;
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::size_t longest = 400;
  std::string shown;
  while (!text.empty() && shown.size() < longest) {
    const std::size_t length = harmless_length(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      char escape[5];
      std::snprintf(escape, sizeof escape, "\\x%02x", static_cast<unsigned char>(text[0]));
      shown += escape;
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text.empty() ? shown : shown + "...";
}

std::string display_name(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return printable({reinterpret_cast<const char*>(text.data()), text.size()});
}

std::filesystem::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

}  // namespace viewer
