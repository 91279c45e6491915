#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace fenceline {

/// Where a Metal function expects one binding. Thread safety: a plain value.
struct MslSlot {
  std::uint8_t group = 0;
  std::uint8_t binding = 0;
  std::uint8_t index = 0;    ///< among the function's buffers, or among its textures
  std::uint8_t sampler = 0;  ///< of a sampled texture
};

/// A stage in the Metal Shading Language. Thread safety: a plain value.
struct Msl {
  std::string_view source{};
  std::span<const MslSlot> slots{};  ///< of the bindings that the code uses
  bool constants = false;            ///< whether it reads the constants
  bool buffer_sizes = false;         ///< whether it asks for the length of a buffer
};

/// One stage, as the CMake function fenceline_add_shaders embeds it. Thread safety: a plain value.
struct Shader {
  std::string_view name{};
  std::span<const std::uint32_t> spirv{};
  Msl msl{};  ///< empty in a build without SPIRV-Cross
};

}  // namespace fenceline
