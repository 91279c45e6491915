#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace viewer {

/// Makes a user's text safe to show: valid UTF-8, with control characters spelled out, and cut to a sane length.
std::string printable(std::string_view text);

/// A path as printable UTF-8.
std::string display_name(const std::filesystem::path& path);

std::filesystem::path path_from_utf8(std::string_view text);

}  // namespace viewer
