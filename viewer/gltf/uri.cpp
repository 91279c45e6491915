#include "gltf/uri.hpp"

#include <simdutf.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "support/text.hpp"

namespace viewer::gltf {

namespace {

/// A `%` that starts no escape stays, since exporters write names such as "50%.png" as they are.
std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (std::size_t index = 0; index < text.size(); ++index) {
    unsigned char byte = 0;
    const char* digits = text.data() + index + 1;
    const bool escape = text[index] == '%' && index + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded += escape ? static_cast<char>(byte) : text[index];
    if (escape) index += 2;
  }
  return decoded;
}

/// In lower case; empty for a relative reference.
std::string scheme_of(std::string_view uri) {
  const auto in_scheme = [](unsigned char c) { return std::isalnum(c) || c == '+' || c == '-' || c == '.'; };
  const auto end = std::ranges::find_if_not(uri, in_scheme);
  std::string scheme(uri.begin(), end != uri.end() && *end == ':' ? end : uri.begin());
  for (char& c : scheme) c = static_cast<char>(std::tolower(c));
  return scheme;
}

}  // namespace

std::optional<Blob> decode_data_uri(const Json& uri) {
  const std::string_view text = uri.text();
  if (scheme_of(text) != "data") return {};
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || !text.substr(0, comma).ends_with(";base64")) {
    uri.reject("is a data URI that is not base64");
  }
  const std::string_view digits = text.substr(comma + 1);
  const Blob bytes(simdutf::maximal_binary_length_from_base64(digits.data(), digits.size()));
  const simdutf::result result =
      simdutf::base64_to_binary(digits.data(), digits.size(), reinterpret_cast<char*>(bytes.data()));
  if (result.error != simdutf::SUCCESS) uri.reject("is a data URI whose base64 is damaged");
  return bytes.slice(0, result.count);
}

std::filesystem::path local_path(const Json& uri) {
  std::string path = percent_decode(uri.text());
  std::ranges::replace(path, '\\', '/');  // as exporters on Windows write it
  if (!scheme_of(uri.text()).empty() || path.starts_with("//") || path.find('\0') != std::string::npos) {
    uri.reject("is \"", printable(uri.text()), "\", but only local files are read; give a path relative to the model");
  }
  return path_from_utf8(path);
}

}  // namespace viewer::gltf
