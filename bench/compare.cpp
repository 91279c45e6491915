#include <cstdio>
#include <span>

#include "subjects/subject.hpp"
#include "suites.hpp"

namespace fenceline::bench {
namespace {

struct Contender {
  const char* name;
  MakeSubject* make;
};

constexpr Contender contenders[] = {
    {"raw", make_raw},   {"fenceline", make_fenceline}, {"tutorial", make_tutorial},
#ifdef FENCELINE_BENCH_SDL3
    {"sdl3", make_sdl3},
#endif
#ifdef FENCELINE_BENCH_WGPU
    {"wgpu", make_wgpu},
#endif
};

// Subjects take turns, run after run, so that a busy moment on the machine does not fall on one of them alone.
void measure(const Settings& settings, const Workload& workload, std::span<const Contender> subjects, Report& report) {
  if (!is_chosen(settings.workloads, workload.name)) return;
  std::vector<std::vector<Measurement>> runs(subjects.size());
  for (std::uint32_t run = 0; run < settings.runs; ++run) {
    for (std::size_t index = 0; index < subjects.size(); ++index) {
      if (!is_chosen(settings.subjects, subjects[index].name)) continue;
      if (auto measured = run_subject(settings, workload, subjects[index].name, subjects[index].make))
        runs[index].push_back(*measured);
    }
  }
  for (auto& measured : runs) {
    std::ranges::sort(measured, {}, &Measurement::median_ns);
    if (!measured.empty()) report.push_back(measured[measured.size() / 2]);
  }
}

}  // namespace

std::optional<Measurement> run_subject(const Settings& settings, const Workload& workload, const std::string& name,
                                       MakeSubject* make) {
  Scene scene(workload);
  const std::unique_ptr<Subject> subject = make(scene, settings.device);
  if (!subject) {
    std::fprintf(stderr, "%s cannot run on this device\n", name.c_str());
    return std::nullopt;
  }
  Samples samples;
  for (std::uint32_t frame = 0; frame < settings.warm_up + settings.frames; ++frame) {
    scene.start_frame(frame);
    Nanoseconds waited{};
    const Nanoseconds whole = time([&] { waited = subject->frame(); });
    if (frame >= settings.warm_up) samples.add(whole, waited);
  }
  if (subject->picture() != scene.expected_picture()) fail(name + " drew a wrong picture in " + workload.name);
  Measurement measured = samples.summary(workload.name, name, std::max(workload.count, 1U));
  measured.note = subject->note();
  return measured;
}

void compare(const Settings& settings, Report& report) {
  const std::span<const Contender> all = contenders;
  const auto engine_alone = all.subspan(1, 1);
  measure(settings, {"draws", Kind::draws, 10'000}, all, report);
  measure(settings, {.name = "draw_list", .kind = Kind::draws, .count = 10'000, .as_list = true}, engine_alone, report);
  measure(settings, {"buffers", Kind::buffers, 1'000}, all, report);
  measure(settings, {.name = "buffers_staged", .kind = Kind::buffers, .count = 1'000, .staged = true}, engine_alone,
          report);
  measure(settings, {"textures", Kind::textures, 100}, all, report);
  measure(settings, {.name = "textures_unique", .kind = Kind::textures, .count = 100, .sizes_repeat = false},
          all.first(2), report);
  measure(settings, {"empty", Kind::empty}, all, report);
}

}  // namespace fenceline::bench
