#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace fenceline::detail {

inline constexpr std::uint64_t mebibyte = 1 << 20;

constexpr std::uint64_t round_down(std::uint64_t size, std::uint64_t step) { return size / step * step; }
constexpr std::uint64_t round_up(std::uint64_t size, std::uint64_t step) { return round_down(size + step - 1, step); }

// Whether a range lies within `total`. No sum is taken, so none can overflow.
constexpr bool fits(std::uint64_t offset, std::uint64_t size, std::uint64_t total) {
  return offset <= total && size <= total - offset;
}

// Equality as one comparison of bytes, for the draw path.
template <class T>
[[gnu::always_inline]] inline bool same_bytes(const T& first, const T& second) {
  static_assert(std::has_unique_object_representations_v<T>, "padding would make equal values differ");
  return std::memcmp(&first, &second, sizeof(T)) == 0;
}

}  // namespace fenceline::detail
