// Times whole frames. The subjects take turns, run after run, so that a busy moment on the machine does not fall on one
// of them alone, and each run is compared with raw's run of the same turn.
#include <cstdio>

#include "check.hpp"
#include "plans/plans.hpp"
#include "suites.hpp"

namespace fenceline::bench {
namespace {

using namespace std::chrono_literals;

struct NamedPlan {
  const char* name;
  plans::Fill* fill;
};

constexpr NamedPlan named_plans[] = {
    {"one_stream", plans::one_stream},
    {"material_block", plans::material_block},
    {"two_streams", plans::two_streams},
    {"gltf", plans::gltf},
    {"per_draw_uniforms", plans::per_draw_uniforms},
    {"scissors", plans::scissors},
    {"passes", plans::passes},
    {"dispatches", plans::dispatches},
    {"vertex_bound", plans::vertex_bound},
    {"pixel_bound", plans::pixel_bound},
    {"pixel_bound_many", plans::pixel_bound_many},
    {"deferred", plans::deferred},
    {"bloom", plans::bloom},
    {"ui", plans::ui},
    {"foliage", plans::foliage},
    {"threads", plans::threads},
};

struct Contender {
  const char* name;
  OpenSubject* open;
  Tolerance tolerance;
};

constexpr Contender contenders[] = {
    {"raw", open_raw, same_shaders},           {"fenceline", open_fenceline, same_shaders},
    {"unmerged", open_unmerged, same_shaders},
#ifdef FENCELINE_BENCH_SDL3
    {"sdl3", open_sdl3, translated_shaders},
#endif
#ifdef FENCELINE_BENCH_WGPU
    {"wgpu", open_wgpu, translated_shaders},
#endif
};

struct Opened {
  const Contender* contender;
  MakePlayer make;
};

// One subject's part in one plan.
struct Entrant {
  const Contender* contender;
  std::unique_ptr<Player> player;
  std::vector<Measurement> runs{};
};

// Raw comes first, chosen or not, since its results are the reference.
std::vector<Opened> open_subjects(const Settings& settings) {
  std::vector<Opened> opened;
  for (const Contender& contender : contenders) {
    if (!opened.empty() && !is_chosen(settings.subjects, contender.name)) continue;
    if (MakePlayer make = contender.open(settings.device)) {
      opened.push_back({&contender, std::move(make)});
    } else {
      std::fprintf(stderr, "%s cannot run on this device\n", contender.name);
    }
  }
  return opened;
}

// Plays up to `most` frames. Slow ones are cut short, once `least` have been played and the time is spent.
Samples play(Plan& plan, Player& player, std::uint32_t least, std::uint32_t most, Nanoseconds allowed) {
  Samples samples;
  const Clock::time_point start = Clock::now();
  for (std::uint32_t frame = 0; frame < most && (frame < least || Clock::now() - start < allowed); ++frame) {
    // One dial only: the GPU would work on through a longer pause, and the frame would seem shorter than it is.
    plan.turn_dials(frame % timed_steps, 1);
    Nanoseconds waited{};
    const Nanoseconds whole = time([&] { waited = player.frame(); });
    samples.add(whole, waited);
  }
  return samples;
}

Measurement run_once(const Settings& settings, const char* name, Plan& plan, const Entrant& entrant) {
  play(plan, *entrant.player, 4, settings.warm_up, 50ms);
  const Samples samples = play(plan, *entrant.player, 30, settings.frames, 250ms);
  entrant.player->wait_idle();
  return samples.summary(name, entrant.contender->name);
}

Measurement over_runs(const std::vector<Measurement>& runs, const std::vector<Measurement>& raw_runs) {
  Measurement row = runs.front();
  const auto spread = [&](double Measurement::* field, bool over_raw) {
    std::vector<double> values(runs.size());
    for (std::size_t run = 0; run < runs.size(); ++run)
      values[run] = runs[run].*field / (over_raw ? raw_runs[run].*field : 1);
    return Spread{quantile(values, 0.5), quantile(values, 0), quantile(values, 1)};
  };
  for (const auto field :
       {&Measurement::median_ns, &Measurement::p99_ns, &Measurement::wait_ns, &Measurement::whole_ns})
    row.*field = spread(field, false).median;
  if (!raw_runs.empty()) row.ratios = {spread(&Measurement::median_ns, true), spread(&Measurement::whole_ns, true)};
  return row;
}

void measure(const Settings& settings, const NamedPlan& named, const std::vector<Opened>& subjects, Report& report) {
  Plan plan;
  named.fill(plan);
  std::vector<Entrant> entrants;
  for (const auto& [contender, make] : subjects) {
    try {
      entrants.push_back({contender, make(plan)});
    } catch (const CannotPlay& why) {
      std::fprintf(stderr, "%s sits out %s: %s\n", contender->name, named.name, why.what());
    }
  }
  for (std::uint32_t run = 0; run < settings.runs; ++run) {
    for (Entrant& entrant : entrants) {
      if (is_chosen(settings.subjects, entrant.contender->name))
        entrant.runs.push_back(run_once(settings, named.name, plan, entrant));
    }
  }

  const Entrant& raw = entrants.front();
  const Reference reference(plan, *raw.player);
  for (const Entrant& entrant : entrants) {
    const std::string note = entrant.player->note();
    const std::string fault =
        &entrant == &raw ? reference.own_fault() : reference.fault_of(*entrant.player, entrant.contender->tolerance);
    if (!fault.empty()) report.add_fault(std::string(entrant.contender->name) + " in " + named.name + ": " + fault);
    if (entrant.runs.empty()) continue;
    Measurement row = over_runs(entrant.runs, raw.runs);
    row.note = fault.empty() ? note : "WRONG RESULT " + note;
    report.push_back(std::move(row));
  }
}

}  // namespace

void frames(const Settings& settings, Report& report) {
  std::vector<Opened> subjects;
  for (const NamedPlan& named : named_plans) {
    if (!is_chosen(settings.workloads, named.name)) continue;
    if (subjects.empty()) subjects = open_subjects(settings);
    measure(settings, named, subjects, report);
  }
}

}  // namespace fenceline::bench
