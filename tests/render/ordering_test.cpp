// Whatever a backend lets overlap, the results are those of running everything in order. A missing barrier shows as a
// wrong value if the race is lost, and as a message if validation can see both sides of it.
#include "ordering/composer.hpp"
#include "ordering/model.hpp"
#include "ordering/player.hpp"
#include "suite.hpp"

namespace fenceline::test::ordering {
namespace {

constexpr std::size_t all_steps = SIZE_MAX;

class Ordering : public OwnDevice {
 protected:
  // A device of its own, since the shared ones time their passes, which may keep them apart.
  void prepare(const Shapes& shapes, bool timed = false) {
    player_.reset();
    DeviceDesc wanted = desc();
    wanted.time_passes = timed;
    player_.emplace(open(wanted), shapes);
    model_.emplace(shapes);
  }

  // Each script goes on from what the last one left.
  testing::AssertionResult runs_in_order(const Script& script) {
    player_->run(script);
    model_->run(script);
    std::string faults;
    for (const auto& [place, words] : player_->contents()) {
      if (words != model_->contents().at(place)) faults += describe(place) + " is wrong\n";
    }
    for (const std::string& message : messages.take()) faults += message + "\n";
    if (faults.empty()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << faults << "after these steps:" << describe(script);
  }

  void TearDown() override {
    player_.reset();
    OwnDevice::TearDown();
  }

  // For a lot of steps that need no barrier, and then one that needs it for any one of them.
  void check_crowds(const Shapes& shapes) {
    prepare(shapes);
    for (std::uint32_t seed = 0; seed < size_for_run(1U, 4U); ++seed) {
      Composer composer(shapes, seed, all_steps);
      for (const std::uint32_t crowd : {20U, 40U, 70U, 100U, 150U, 300U}) {
        for (std::uint32_t step = 0; step < crowd * (1 + seed % 3); ++step) composer.add_independent();
        ASSERT_TRUE(composer.add_dependent(all_steps));
        // These find what was forgotten at that barrier, though it did not cover their stages.
        for (int step = 0; step < 8; ++step) composer.add_dependent(all_steps);
        ASSERT_TRUE(runs_in_order(composer.take())) << "\nseed " << seed;
      }
      // The same, with the crowd in one pass.
      for (const std::uint32_t crowd : {50U, 100U, 200U, 300U}) {
        ASSERT_TRUE(composer.add_independent({crowd, composer.one_in(2) ? Filler::varied : Filler::unmergeable}));
        ASSERT_TRUE(composer.add_dependent(1));
        ASSERT_TRUE(runs_in_order(composer.take())) << "\nseed " << seed;
      }
    }
  }

 private:
  std::optional<Player> player_;
  std::optional<Model> model_;
};
FENCELINE_IN_BOTH_MODES(Ordering);

TEST_P(Ordering, EachUseWaitsForEachOtherWhereEitherWrites) {
  prepare(usual_shapes());
  for (std::uint32_t seed = 0; seed < size_for_run(1U, 4U); ++seed) {
    Composer composer(usual_shapes(), seed, 3);
    for (const RoleInfo& first : all_roles()) {
      for (const RoleInfo& second : all_roles()) {
        const std::vector<std::uint32_t> resources = composer.resources_for(first.role, second.role);
        if (resources.empty() || !(first.writes || second.writes)) continue;
        composer.start_next(Start::new_submit);
        ASSERT_TRUE(composer.add_chain(resources[composer.below(resources.size())], {first.role, second.role}, 1));
      }
      ASSERT_TRUE(runs_in_order(composer.take())) << "\nseed " << seed;
    }
  }
}

TEST_P(Ordering, APassWaitsAndIsWaitedForThoughOnlyALateDrawNeedsIt) {
  prepare(usual_shapes());
  for (std::uint32_t seed = 0; seed < size_for_run(1U, 4U); ++seed) {
    Composer composer(usual_shapes(), seed, 3);
    std::uint32_t turn = seed;
    for (const RoleInfo& role : all_roles()) {
      if (role.actor != Actor::draw) continue;
      std::vector<std::pair<Role, std::uint32_t>> writers;
      for (const RoleInfo& writer : all_roles()) {
        if (!writer.writes || writer.actor == Actor::copy) continue;
        for (const std::uint32_t resource : composer.resources_for(role.role, writer.role))
          writers.emplace_back(writer.role, resource);
      }
      for (const std::uint32_t draws : {1U, 39U, 39U, seed < 6 ? 299U : 599U}) {
        const auto [writer, resource] = writers[composer.below(writers.size())];
        ASSERT_TRUE(composer.add_chain(resource, {writer, role.role, writer}, 0, {draws, fillers[turn++ % 3]}));
        ASSERT_TRUE(runs_in_order(composer.take())) << "\nseed " << seed;
      }
    }
  }
}

TEST_P(Ordering, RandomStepsRunAsIfInOrder) {
  constexpr std::uint32_t first_timed_seed = 110;
  for (std::uint32_t seed = 0; seed < size_for_run(12U, 150U); ++seed) {
    if (seed == 0 || seed == first_timed_seed) prepare(usual_shapes(), seed != 0);
    Composer composer(usual_shapes(), seed, 4);
    for (int step = 0; step < 60; ++step) {
      if (composer.one_in(12)) composer.start_next(composer.one_in(3) ? Start::new_submit : Start::other_recording);
      const Lead lead{composer.one_in(12) ? composer.below(100) : 0, fillers[composer.below(fillers.size())]};
      if (composer.one_in(3) || !composer.add_independent(lead)) composer.add_dependent(1 + composer.below(8), lead);
    }
    ASSERT_TRUE(runs_in_order(composer.take())) << "\nseed " << seed;
  }
}

TEST_P(Ordering, NoneOfHundredsOfResourcesIsForgotten) {
  Shapes shapes = idle_shapes();
  shapes.insert(shapes.end(), 400, {Kind::words, any_buffer});
  shapes.insert(shapes.end(), 60, {Kind::counts, any_buffer});
  shapes.insert(shapes.end(), 120, {Kind::colors, Usage::target | Usage::sampled});
  shapes.insert(shapes.end(), 60, {Kind::colors, any_texture});
  shapes.insert(shapes.end(), 30, {Kind::depths, Usage::target | Usage::sampled});
  check_crowds(shapes);
}

TEST_P(Ordering, NoneOfHundredsOfRangesAndLayersIsForgotten) {
  Shapes shapes = idle_shapes();
  shapes.insert(shapes.end(), {{Kind::words, any_buffer, 3000},
                               {Kind::counts, any_buffer, 500},
                               {Kind::colors, Usage::target | Usage::sampled, 3, 70},
                               {Kind::colors, any_texture, 3, 2},
                               {Kind::depths, Usage::target | Usage::sampled, 2, 20}});
  check_crowds(shapes);
}

}  // namespace
}  // namespace fenceline::test::ordering
