// Whether a subject did the work: its results are compared with those of plain Vulkan.
#pragma once

#include "players/player.hpp"

namespace fenceline::bench {

using Contents = std::vector<std::byte>;

// Timed frames turn the dials to steps below this one, and checked frames to others.
inline constexpr std::uint32_t timed_steps = 4;

// A result agrees if no more than a share of its bytes differ by more than a number of levels.
struct Tolerance {
  int levels;
  double share;
};
// Less than one small draw. It is not zero, since a driver may round a pipeline's merged form differently.
inline constexpr Tolerance same_shaders{1, 0.0001};
inline constexpr Tolerance translated_shaders{2, 0.002};

class Reference {
 public:
  Reference(Plan& plan, Player& raw);

  // These say what is wrong, or are empty.
  [[nodiscard]] const std::string& own_fault() const { return own_fault_; }
  [[nodiscard]] std::string fault_of(Player& player, Tolerance tolerance) const;

 private:
  Plan& plan_;
  std::vector<Contents> expected_;
  std::string own_fault_;
};

}  // namespace fenceline::bench
