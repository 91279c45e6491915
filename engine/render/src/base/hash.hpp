#pragma once

#include <cstdint>

namespace fenceline::detail {

// Adds a number to a hash. The high bits of the result are the well-mixed ones.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t number) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return (hash + number) * golden_ratio;
}

inline std::uint64_t mix(std::uint64_t hash, const void* object) {
  return mix(hash, reinterpret_cast<std::uintptr_t>(object));
}

}  // namespace fenceline::detail
