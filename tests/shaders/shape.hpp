#pragma once

#include "render/helpers.hpp"

namespace fenceline::test {

// A vertex and a fragment shader, made up from a seed. Each draws one point, whose colour is a hash of every value that
// it has read. The hash takes only bits, so two right ways to run it give the same picture on any GPU.
struct Shape {
  enum class Kind : std::uint8_t { uniform_block, storage_block, combined, same_binding, texture, sampler };
  struct Resource {
    Kind kind;
    std::uint32_t binding;
    std::uint32_t count;  // 0 if it is no array
  };

  // `portable` leaves out what Metal lacks.
  explicit Shape(std::uint32_t seed, bool portable = false);

  // Whether a set's group can differ between the draws of a run.
  [[nodiscard]] bool may_vary(std::uint32_t set) const;

  bool hlsl = false;
  bool has_constants = false;      // they start with the pixel; or else the first stream gives it
  std::vector<bool> per_instance;  // for each stream, of one uvec2
  std::array<std::vector<Resource>, max_groups> sets;
  std::array<std::string, 2> sources;
  std::array<Words, 2> spirv;
  std::string description;  // how it was compiled, and its sources
};

// Every block fits this many bytes.
inline constexpr std::uint32_t block_bytes = 2048;

}  // namespace fenceline::test
