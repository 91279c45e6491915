#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace fenceline::seam {

/// Adds a number to a hash. The high bits of the result are the well-mixed ones.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t number) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  return (hash + number) * golden_ratio;
}

inline std::uint64_t mix(std::uint64_t hash, const void* object) {
  return mix(hash, reinterpret_cast<std::uintptr_t>(object));
}

/// Numbers hashes, in the order in which they are first seen. Clearing it takes no time and keeps its memory, so a
/// steady frame allocates nothing.
class HashIndex {
 public:
  /// The number of a hash from `mix`. It is size() - 1 if that is new.
  [[gnu::always_inline]] std::uint32_t add(std::uint64_t hash) {
    if (count_ * std::size_t{2} >= slots_.size()) [[unlikely]]
      grow();
    Slot& slot = slots_[place_of(hash)];
    if (slot.round != round_) slot = {hash, round_, count_++};
    return slot.number;
  }
  [[nodiscard, gnu::always_inline]] std::optional<std::uint32_t> find(std::uint64_t hash) const {
    if (count_ == 0) return std::nullopt;
    const Slot& slot = slots_[place_of(hash)];
    return slot.round == round_ ? std::optional(slot.number) : std::nullopt;
  }
  [[nodiscard]] std::uint32_t size() const { return count_; }

  void clear() {
    if (std::exchange(count_, 0) == 0 || ++round_ != 0) return;
    *this = {};
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    std::uint32_t round = 0;  // those of earlier rounds are empty
    std::uint32_t number = 0;
  };

  [[nodiscard, gnu::always_inline]] std::size_t place_of(std::uint64_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = hash >> 36 & mask;
    while (slots_[place].round == round_ && slots_[place].hash != hash) place = (place + 1) & mask;
    return place;
  }

  [[gnu::noinline]] void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.empty() ? 64 : 4 * slots_.size()))) {
      if (slot.round == round_) slots_[place_of(slot.hash)] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::uint32_t count_ = 0;
  std::uint32_t round_ = 1;
};

}  // namespace fenceline::seam
