#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace fenceline {

/// One stage, as the CMake function fenceline_add_shaders embeds it. Thread safety: a plain value.
struct Shader {
  std::string_view name{};
  std::span<const std::uint32_t> spirv{};
  std::string_view msl{};  ///< empty in a build without Metal
};

}  // namespace fenceline
