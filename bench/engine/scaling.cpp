#include "crew.hpp"
#include "stage.hpp"
#include "subjects/subject.hpp"
#include "suites.hpp"

namespace fenceline::bench {
namespace {

// Replaces 1,000 buffers a frame, spread over a population of which all stay alive.
Measurement replace_among(const Settings& settings, std::uint32_t live_count) {
  Scene scene({"", Kind::buffers, 1'000});
  Stage stage(scene, {.adapter = settings.device});
  const auto create = [&] {
    return stage.device.create_buffer({.name = "mesh", .usage = Usage::vertex, .data = scene.lasting_mesh(0)}).value();
  };
  std::vector<Buffer> population(live_count);
  std::ranges::generate(population, create);
  std::size_t next = 0;
  return stage.measure(settings, "replace the oldest of " + std::to_string(live_count) + " buffers", 1'000,
                       [&](Frame& frame) {
                         stage.render(frame, [&](RenderPass& pass) {
                           for (std::uint32_t item = 0; item < scene.workload.count; ++item) {
                             Draw draw = stage.draw_of(item);
                             draw.vertices = population[next++ % live_count] = create();
                             pass.draw(draw);
                           }
                         });
                       });
}

// Splits 100,000 draws among threads, each with a recording of its own.
Measurement record_on(const Settings& settings, std::uint32_t thread_count) {
  Scene scene({"", Kind::draws, 100'000});
  Stage stage(scene, {.adapter = settings.device});
  std::vector<std::optional<Commands>> parts(thread_count);
  const auto record = [&](std::uint32_t thread) {
    const std::uint32_t share = scene.workload.count / thread_count;
    parts[thread]
        .emplace(stage.device.begin_commands().value())
        .render({.color = {{stage.target}}}, [&](RenderPass& pass) {
          for (std::uint32_t item = thread * share; item < (thread + 1) * share; ++item) pass.draw(stage.draw_of(item));
        });
  };
  Crew crew(thread_count, record);
  const Measurement measured = stage.measure(
      settings, "record 100000 draws on " + std::to_string(thread_count) + " threads", 100'000, [&](Frame& frame) {
        crew.run();
        for (auto& part : parts) frame.append(std::move(*part));
      });
  if (stage.picture() != scene.expected_picture()) fail("recording on several threads drew a wrong picture");
  return measured;
}

}  // namespace

void scaling(const Settings& settings, Report& report) {
  const auto grow = [&](const std::string& name, Kind kind, std::initializer_list<std::uint32_t> counts) {
    for (const std::uint32_t count : counts) {
      const Workload workload{std::to_string(count) + " " + name, kind, count};
      report.push_back(*run_subject(settings, workload, "raw", make_raw));
      report.push_back(*run_subject(settings, workload, "fenceline", make_fenceline));
    }
  };
  grow("draws", Kind::draws, {1'000, 10'000, 100'000});
  grow("buffers", Kind::buffers, {100, 1'000, 10'000});
  grow("textures", Kind::textures, {10, 100, 1'000});
  for (const std::uint32_t live : {10'000, 100'000, 1'000'000}) report.push_back(replace_among(settings, live));
  for (const std::uint32_t threads : {1, 2, 4, 8}) report.push_back(record_on(settings, threads));
}

}  // namespace fenceline::bench
