#pragma once

#include <fenceline/seam/program.hpp>

namespace fenceline::metal {

/// Where a function expects the elements of one binding.
struct MslSlots {
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  Range resources{};  ///< among the function's buffers, or among its textures
  Range samplers{};
};

/// A stage in the Metal Shading Language. Its function is called `main0`.
struct Msl {
  std::string source;
  std::vector<MslSlots> slots;
  bool constants = false;     ///< whether it reads them
  bool buffer_sizes = false;  ///< whether it asks for the length of a buffer
};

/// Translates with SPIRV-Cross. A fragment stage is given the vertex stage's outputs, since Metal wants the same types
/// on both sides.
Result<Msl> translate(const seam::Stage& stage, std::span<const seam::Port> sources = {});

}  // namespace fenceline::metal
