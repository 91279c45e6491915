#include <atomic>
#include <count.comp.hpp>
#include <thread>

#include "stage.hpp"
#include "suites.hpp"

namespace fenceline::bench {
namespace {

std::string microseconds(double nanoseconds) { return std::to_string(static_cast<long>(nanoseconds / 1000)) + " us"; }

// Times frames of 1,000 draws while `busy` runs on another thread, and then until what it retired has been reclaimed.
template <class Busy>
Measurement frames_beside(const Settings& settings, Stage& stage, std::string name, Busy busy) {
  const auto frame = [&] { return stage.run_frame([&](Frame& open) { stage.draw_scene(open); }); };
  for (std::uint32_t number = 0; number < settings.warm_up; ++number) frame();
  std::atomic<bool> done = false;
  Nanoseconds busy_time{};
  std::thread worker([&] {
    busy_time = time(busy);
    done = true;
  });
  Samples samples;
  Nanoseconds longest{};
  FrameReport longest_frame;
  for (std::uint32_t after = 0; after < settings.frames; after += done ? 1 : 0) {
    const Nanoseconds whole = frame();
    samples.add(whole);
    if (whole > longest) std::tie(longest, longest_frame) = std::pair(whole, stage.device.last_frame());
    if (after + 1 == settings.frames && stage.device.memory().retired > 16 << 20) after = 0;
  }
  worker.join();
  Measurement measured = samples.summary(std::move(name), "fenceline");
  measured.note = "longest frame " + microseconds(longest.count()) + " (" + describe(longest_frame) +
                  "); the other thread took " + microseconds(busy_time.count());
  return measured;
}

// Each has a device of its own, so that none inherits the memory of the one before.
void time_disturbances(const Settings& settings, Report& report) {
  Scene scene({"", Kind::draws, 1'000});
  const DeviceDesc desc{.adapter = settings.device};
  {
    Stage stage(scene, desc);
    report.push_back(frames_beside(settings, stage, "frames, undisturbed", [] {}));
  }
  const auto drop_many = [&](const std::string& what, auto create) {
    Stage stage(scene, desc);
    std::vector<decltype(create(stage.device))> resources(100'000);
    for (auto& resource : resources) resource = create(stage.device);
    stage.device.wait_idle().value();
    report.push_back(
        frames_beside(settings, stage, "frames, as 100000 " + what + " are dropped", [&] { resources.clear(); }));
  };
  drop_many("buffers", [](Device& device) {
    return device.create_buffer({.name = "mesh", .usage = Usage::vertex, .size = 1024}).value();
  });
  drop_many("textures",
            [](Device& device) { return device.create_texture({.name = "picture", .size = {16, 16}}).value(); });

  Stage stage(scene, desc);
  const std::vector<std::byte> texels(4 << 20, std::byte{1});
  std::vector<Upload<Texture>> uploads(256);
  report.push_back(frames_beside(settings, stage, "frames, as 1 GiB of textures streams in", [&] {
    for (auto& upload : uploads) upload = stage.device.upload_texture({.size = {1024, 1024}, .data = texels}).value();
    stage.device.wait(uploads.back().ticket).value();
  }));
}

// The GPU has about twice the CPU's work. Input is sampled as each frame begins.
Measurement time_frames_in_flight(const Settings& settings, std::uint32_t count) {
  constexpr auto cpu_work = std::chrono::milliseconds(1);
  Scene scene({"", Kind::draws, 10'000});
  Stage stage(scene, {.adapter = settings.device, .frames_in_flight = count});
  Device& device = stage.device;
  const Pipeline counter = device.create_pipeline({.compute = shaders::count_comp}).value();
  const Buffer counters = device.create_buffer({.usage = Usage::storage, .data = Mesh{}}).value();
  const Group group = device.create_group({.bindings = {storage(counters)}}).value();
  std::uint32_t rounds = 16;
  const auto record = [&](Commands& commands) {
    stage.draw_scene(commands);
    commands.compute("load", [&](ComputePass& pass) { pass.dispatch({counter, {group}, rounds, {4096}}); });
  };
  const auto gpu_time = [&] {
    stage.run_frame(record);
    return time([&] { device.wait_idle().value(); });
  };
  while (std::min({gpu_time(), gpu_time(), gpu_time()}) < 2 * cpu_work) rounds += rounds / 8;

  // A second thread notes when each frame is finished.
  struct Sent {
    Clock::time_point input;
    Ticket ticket;
  };
  std::vector<Sent> sent(settings.warm_up + settings.frames);
  std::atomic<std::size_t> sent_count = 0;
  Samples latencies;
  std::thread watcher([&] {
    for (std::size_t frame = 0; frame < sent.size(); ++frame) {
      sent_count.wait(frame);
      while (!device.is_complete(sent[frame].ticket)) std::this_thread::yield();
      if (frame >= settings.warm_up) latencies.add(Clock::now() - sent[frame].input);
    }
  });
  Samples samples;
  for (Sent& each : sent) {
    const Nanoseconds whole = time([&] {
      Frame frame = device.begin_frame().value();
      each.input = Clock::now();
      record(frame);
      while (Clock::now() - each.input < cpu_work) {
      }
      each.ticket = frame.present().value();
    });
    if (++sent_count > settings.warm_up) samples.add(whole, stage.last_wait());
    sent_count.notify_one();
  }
  watcher.join();

  Measurement measured = samples.summary("GPU-bound frames, F = " + std::to_string(count), "fenceline");
  measured.note = "input to GPU done " + microseconds(latencies.summary("", "").median_ns) + "; " +
                  std::to_string(device.memory().retired >> 10) + " KiB in flight";
  return measured;
}

}  // namespace

void pacing(const Settings& settings, Report& report) {
  time_disturbances(settings, report);
  for (const std::uint32_t count : {1, 2, 3}) report.push_back(time_frames_in_flight(settings, count));
}

}  // namespace fenceline::bench
