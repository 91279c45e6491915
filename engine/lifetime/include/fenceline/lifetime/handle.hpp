#pragma once

#include <cstdint>

namespace fenceline {

/// Names an object in a Pool, without owning it: 24 bits of slot index, 24 of generation and 16 of pool tag.
/// `Kind` only keeps handles of different things apart. Thread safety: a plain value.
template <class Kind>
class Handle {
 public:
  /// The null handle, which no pool accepts.
  constexpr Handle() = default;
  /// The handle whose bits() these are.
  constexpr explicit Handle(std::uint64_t bits) : bits_(bits) {}
  constexpr explicit Handle(std::uint32_t index, std::uint32_t generation, std::uint16_t tag)
      : bits_(index | std::uint64_t{generation} << 24 | std::uint64_t{tag} << 48) {}

  /// The whole handle as a number, for hashing or to pass through a C interface.
  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  /// Which slot.
  [[nodiscard]] constexpr std::uint32_t index() const { return bits_ & 0xffffff; }
  /// Which of the slot's occupants, from 1.
  [[nodiscard]] constexpr std::uint32_t generation() const { return bits_ >> 24 & 0xffffff; }
  /// Which pool.
  [[nodiscard]] constexpr std::uint16_t tag() const { return static_cast<std::uint16_t>(bits_ >> 48); }

  /// Whether it is not null. Only its pool knows whether it is alive.
  constexpr explicit operator bool() const { return bits_ != 0; }
  friend constexpr bool operator==(Handle, Handle) = default;

 private:
  std::uint64_t bits_ = 0;
};

}  // namespace fenceline
