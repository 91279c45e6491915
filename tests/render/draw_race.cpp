#include "draw_race.hpp"

#include <barrier>
#include <random>
#include <tagged_with_uniform.frag.hpp>
#include <thread>

#include "tagged_points.hpp"

namespace fenceline::test {
namespace {

constexpr std::uint32_t thing_count = 3;
constexpr std::uint32_t drawer_count = thing_count;  // each starts its run with another thing
constexpr std::uint32_t changer_count = 2;           // each changes the thing of its own number

// The first four replace that Thing::Part. The last three are to what all draws share.
enum class Change : std::uint8_t { vertices, indices, texture, group, resize, pipeline, seal, resize_seal, count };
enum class Moment : std::uint8_t { any, between_draws, before_submit, after_submit, count };

struct Round {
  Moment moment;
  Indexing indexing;
  std::uint32_t draws;  // before Moment::between_draws
  std::array<Change, changer_count> changes;
  std::uint32_t choice;

  // What a draw has named stays valid for it, so only a later draw can fail.
  [[nodiscard]] bool must_fail() const {
    const bool is_drawn = changes[0] != Change::indices || indexing != Indexing::none;
    const bool destroys = changes[0] != Change::resize && changes[0] != Change::resize_seal;
    return moment == Moment::between_draws && destroys && is_drawn;
  }
};

class DrawRace {
 public:
  DrawRace(Device& device, Messages& messages) : device_(device), messages_(messages) {
    create_seal(false);
    for (Texture& canvas : canvases_) canvas = Plot::create_canvas(device);
    for (Thing& thing : things_) {
      for (const Thing::Part part : Thing::parts_with_data) thing.create(device, part, next_tag_++, false);
    }
  }

  void run(const Round& round) {
    shared_pipeline_ = pipeline_;
    shared_seal_group_ = seal_group_;
    std::ranges::transform(things_, shared_things_.begin(), &Thing::view);
    destroyed_names_ = {};
    outcomes_ = {};
    std::vector<std::thread> threads;
    threads.reserve(drawer_count + changer_count);
    for (std::uint32_t drawer = 0; drawer < drawer_count; ++drawer)
      threads.emplace_back([&, drawer, serial = next_tag_++] { draw(round, drawer, serial); });
    for (std::uint32_t changer = 0; changer < changer_count; ++changer)
      threads.emplace_back([&, changer, tag = next_tag_++] { change(round, changer, tag); });
    for (std::thread& thread : threads) thread.join();
    check(round);
  }

  std::size_t refused_submits = 0;
  std::size_t exact_submits = 0;

 private:
  struct Outcome {
    std::optional<Error> error;
    std::size_t wrong_draws = 0;
  };

  void draw(const Round& round, std::uint32_t drawer, std::uint32_t serial) {
    const auto reach = [&](Moment moment) {
      if (moment != round.moment) return;
      everyone_.arrive_and_wait();
      if (moment != Moment::any) everyone_.arrive_and_wait();  // for the changes to be over
    };
    // Opened before any change, so that no slot is taken again and forgets the name of what was destroyed.
    Commands commands = device_.begin_commands().value();
    Plot plot(serial);
    plot.record(commands, canvases_[drawer], [&](RenderPass& pass) {
      const auto draw_next = [&](bool transient) {
        const ThingView& thing = shared_things_[(drawer + plot.draws()) % thing_count];
        plot.draw(pass, shared_pipeline_, transient ? with_transient_group(commands, thing) : thing, round.indexing,
                  shared_seal_group_);
      };
      reach(Moment::any);
      while (plot.draws() < round.draws) draw_next(plot.draws() % 64 == 32);
      reach(Moment::between_draws);
      // Each thing just once more: a draw that began a new run would get every check, and hide one that a run lacks.
      for (std::uint32_t thing = 0; thing < thing_count; ++thing) draw_next(false);
    });
    reach(Moment::before_submit);
    const Result<Ticket> submitted = commands.submit();
    reach(Moment::after_submit);
    outcomes_[drawer] = submitted ? Outcome{.wrong_draws = plot.count_wrong_draws()} : Outcome{submitted.error()};
  }

  // It reclaims before it creates, so that what is freed too early is poisoned or overwritten.
  void change(const Round& round, std::uint32_t changer, std::uint32_t tag) {
    const Change kind = round.changes[changer];
    const bool in_background = (round.choice >> changer & 1) != 0;
    Thing& thing = things_[changer];
    everyone_.arrive_and_wait();
    if (kind == Change::resize) {
      thing.resize(device_, round.choice);
      device_.reclaim();
      thing.resize(device_, round.choice);
    } else if (kind == Change::resize_seal) {
      resize_somehow(device_, seal_, round.choice);
      device_.reclaim();
    } else if (kind == Change::seal) {
      destroyed_names_[changer] = "seal";
      seal_.reset();
      dead_seal_group_ = std::move(seal_group_);
      device_.reclaim();
      create_seal(in_background);
    } else if (kind == Change::pipeline) {
      destroyed_names_[changer] = "points";
      pipeline_.reset();
      device_.reclaim();
      pipeline_ = create_pipeline();
    } else {
      const auto part = static_cast<Thing::Part>(kind);
      destroyed_names_[changer] = thing.destroy(part);
      device_.reclaim();
      thing.create(device_, part, tag, in_background);
    }
    if (round.moment != Moment::any) everyone_.arrive_and_wait();
  }

  void check(const Round& round) {
    std::vector<testing::Matcher<std::string>> obituaries;
    for (const std::string& name : destroyed_names_) {
      if (!name.empty()) obituaries.push_back(testing::HasSubstr('"' + name + "\" was destroyed"));
    }
    std::vector<std::string> refusals;
    for (const auto& [error, wrong_draws] : outcomes_) {
      if (round.moment != Moment::any) {
        EXPECT_EQ(error.has_value(), round.must_fail());
      }
      EXPECT_EQ(wrong_draws, 0U);
      ++(error ? refused_submits : exact_submits);
      if (!error) continue;
      EXPECT_EQ(error->code, ErrorCode::misuse);
      EXPECT_THAT(error->message, testing::AnyOfArray(obituaries));
      refusals.push_back(error->message);
    }
    EXPECT_THAT(messages_.take(), testing::UnorderedElementsAreArray(refusals));
  }

  Pipeline create_pipeline() { return Helpers(device_).point_pipeline(shaders::tagged_with_uniform_frag); }

  // A merged draw reads it by its address, which a resize changes.
  void create_seal(bool in_background) {
    seal_ = create_or_upload(device_, {.name = "seal", .usage = Usage::uniform, .data = intact_seal}, in_background);
    seal_group_ = Helpers(device_).group({uniform(seal_)}, "seal group");
  }

  Device& device_;
  Messages& messages_;
  std::barrier<> everyone_{drawer_count + changer_count};
  std::uint32_t next_tag_ = 1;

  // The changers'.
  Pipeline pipeline_ = create_pipeline();
  Buffer seal_;
  Group seal_group_;
  Group dead_seal_group_;
  std::array<Thing, thing_count> things_;
  std::array<std::string, changer_count> destroyed_names_;

  // The drawers'. They take no lock to get their handles, which would hide races from TSan.
  PipelineHandle shared_pipeline_;
  GroupHandle shared_seal_group_;
  std::array<ThingView, thing_count> shared_things_;
  std::array<Texture, drawer_count> canvases_;
  std::array<Outcome, drawer_count> outcomes_;
};

}  // namespace

void race_draws_against_changes(Device& device, Messages& messages, std::uint32_t laps) {
  constexpr auto moments = static_cast<std::uint32_t>(Moment::count);
  constexpr auto changes = static_cast<std::uint32_t>(Change::count);
  std::mt19937 random(1);
  DrawRace race(device, messages);
  for (std::uint32_t number = 0; number < laps * every_indexing.size() * moments * changes; ++number) {
    const auto change = static_cast<Change>(number % changes);
    const auto moment = static_cast<Moment>(number / changes % moments);
    // Between draws the second changer destroys nothing, or one refusal would hide that the other was missing.
    const auto beside =
        moment == Moment::between_draws ? Change::resize : Change(random() % static_cast<unsigned>(Change::pipeline));
    const Round round{.moment = moment,
                      .indexing = every_indexing[number / changes / moments % every_indexing.size()],
                      .draws = static_cast<std::uint32_t>(long_run + random() % (moment == Moment::any ? 600 : 100)),
                      .changes = {change, beside},
                      .choice = static_cast<std::uint32_t>(random() % 100'000)};
    SCOPED_TRACE(testing::Message() << "round " << number << ": change " << static_cast<int>(change) << " at moment "
                                    << static_cast<int>(moment));
    race.run(round);
    if (testing::Test::HasFailure()) return;
  }
  EXPECT_GT(race.refused_submits, 0U);
  EXPECT_GT(race.exact_submits, 0U);
}

}  // namespace fenceline::test
