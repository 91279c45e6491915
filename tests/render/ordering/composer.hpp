// Makes scripts up. A step is built round one use, its key. All its other uses keep clear of the recent steps, so a
// barrier that the key needs is not put there by something else.
#pragma once

#include <random>

#include "script.hpp"

namespace fenceline::test::ordering {

struct Use {
  Role role{};
  Place place{};
};

// How the other draws of a pass differ from the one with the key.
enum class Filler : std::uint8_t {
  alike,       // not at all, but for one place in the key's stead, so they can merge
  varied,      // each has its own place in the key's stead
  unmergeable  // and they take turns at two pipelines
};
inline constexpr std::array fillers{Filler::alike, Filler::varied, Filler::unmergeable};

struct Lead {
  std::uint32_t draws = 0;  // before the one with the key
  Filler filler = Filler::alike;
};

class Composer {
 public:
  // So many of the latest steps count as recent.
  Composer(Shapes shapes, std::uint32_t seed, std::size_t recent_steps);

  // From 0 to below `bound`.
  std::uint32_t below(std::size_t bound) { return random_() % bound; }
  bool one_in(std::uint32_t times) { return below(times) == 0; }

  // The resources that both roles can use.
  [[nodiscard]] std::vector<std::uint32_t> resources_for(Role role, Role other) const;

  // The functions that add return false if the recent steps leave no room.
  // A step that needs no barrier after the recent ones. It is no copy, before which a backend may always wait.
  bool add_independent(const Lead& lead = {});
  // A step that writes what one of the latest `steps` touched, or touches what that wrote.
  bool add_dependent(std::size_t steps, const Lead& lead = {});
  // A step for each role, on a place that overlaps the one before, with up to so many independent steps between them.
  // The lead is for the roles of draws.
  bool add_chain(std::uint32_t resource, const std::vector<Role>& roles, std::uint32_t most_between,
                 const Lead& lead = {});

  // Sets what parts the next step from the last.
  void start_next(Start start) { next_start_ = start; }
  // Hands the script over, and begins another.
  Script take();

 private:
  using Condition = std::function<bool(const Place&)>;
  struct Past {
    std::size_t step;
    Use use;
  };

  // Somewhere in one resource that a role can use; if `over` is given, overlapping that.
  Place place_in(std::uint32_t resource, Role role, const std::optional<Place>& over = {});
  [[nodiscard]] bool is_quiet(const Use& use) const;
  std::optional<Place> quiet_place(Role role, const Condition& condition = {});
  void give(Command& command, const Use& use);
  bool give_quiet(Command& command, Role role, const Condition& condition = {});
  Command new_command();

  bool fill_dispatch(Command& command);
  bool fill_copy(Command& command);
  bool fill_targets(Command& targets, Role key);
  void fill_draws(Step& pass, Command keyed, Role key, const Lead& lead);
  bool add(const Use& key, const Lead& lead);

  Shapes shapes_;
  std::mt19937 random_;
  std::size_t recent_steps_;
  std::vector<std::vector<std::uint32_t>> resources_of_role_;
  Script script_;
  std::vector<std::vector<Past>> history_;  // for each resource
  std::optional<Place> key_place_;          // of the step that is being made
  std::optional<Start> next_start_;
};

}  // namespace fenceline::test::ordering
