#include "random_steps.hpp"

#include <random>

namespace fenceline::test {

RandomSteps::RandomSteps(Device& device, Surface window, std::function<void(std::size_t)> finish)
    : device_(device),
      window_(std::move(window)),
      finish_(std::move(finish)),
      pipeline_(Helpers(device).point_pipeline(shader.tagged)),
      canvas_(Helpers(device).target({64, 64}, Format::rgba32_uint)) {}

void RandomSteps::take(Step step, std::uint32_t choice) {
  Thing& thing = things_[choice % things_.size()];
  Recorder& worker = workers_[choice / 4 % workers_.size()];
  switch (step) {
    case create:
    case create_in_background: make(thing, step == create_in_background, choice); break;
    case destroy: thing = {}; break;
    case resize:
      if (thing.vertices)
        device_.resize(thing.vertices, 4 + (device_.size_of(thing.vertices).value() + choice) % 3000).value();
      break;
    case use_in_frame: use(opened_frame(), thing); break;
    case use_in_worker:
      if (!worker.commands) worker.commands = device_.begin_commands().value();
      use(worker, thing);
      break;
    case present: close(opened_frame(), true); break;
    case abandon_frame: close(opened_frame(), false); break;
    case skip_frame:
      close(frame_, true);
      window_.resize({});
      close(opened_frame(), choice % 2 == 0);
      // Another frame is shown, or the next skip would sleep.
      window_.resize({1 + choice / 64 % 2, 1});
      close(opened_frame(), true);
      break;
    case submit_worker: close(worker, true); break;
    case abandon_worker: close(worker, false); break;
    case change_frames_in_flight: device_.set_frames_in_flight(1 + (device_.frames_in_flight() + choice) % 4); break;
    case reclaim: device_.reclaim(); break;
    case finish_graphics: finish_(0); break;
    case finish_transfer: finish_(1); break;
    case step_count: break;
  }
}

void RandomSteps::take_random(std::uint32_t seed, std::size_t count) {
  std::mt19937 random(seed);
  std::discrete_distribution<int> steps{6, 4, 4, 4, 8, 8, 5, 1, 1, 6, 1, 1, 3, 4, 3};
  for (std::size_t step = 0; step < count; ++step) {
    take(static_cast<Step>(steps(random)), random() % 100'000);
    if (step % 64 == 0) check_arrivals(false);
  }
  settle();
}

void RandomSteps::settle() {
  things_ = {};
  device_.reclaim();
  close(frame_, true);
  for (Recorder& worker : workers_) close(worker, true);
  device_.reclaim();
  check_arrivals(true);
  device_.wait_idle().value();
}

void RandomSteps::make(Thing& thing, bool in_background, std::uint32_t choice) {
  const std::uint32_t tag = next_tag_++;
  const BufferDesc buffer{.usage = Usage::vertex, .size = 4 + choice % 2000, .data = tag};
  const TextureDesc texture{.format = Format::r32_uint, .size = {1, 1}, .data = tag};
  thing.tag = tag;
  thing.vertices =
      in_background ? device_.upload_buffer(buffer).value().resource : device_.create_buffer(buffer).value();
  thing.texture =
      in_background ? device_.upload_texture(texture).value().resource : device_.create_texture(texture).value();
  thing.group = Helpers(device_).group({sampled(thing.texture)});
}

RandomSteps::Recorder& RandomSteps::opened_frame() {
  if (!frame_.commands) frame_.commands = device_.begin_frame(window_).value();
  return frame_;
}

void RandomSteps::use(Recorder& recorder, const Thing& thing) {
  if (!thing.vertices) return;
  Commands& commands = *recorder.commands;
  const GroupHandle group = thing.tag % 3 == 0 ? commands.transient_group({sampled(thing.texture)}) : thing.group;
  commands.render({.color = {{canvas_}}}, [&](RenderPass& pass) {
    pass.draw({.pipeline = pipeline_,
               .groups = {group},
               .vertices = thing.vertices,
               .constants = Point{0, 0, thing.tag},
               .count = 1});
  });
  commands.copy([&](CopyPass& pass) { recorder.checks.push_back({pass.read(canvas_, {.size = {1, 1}}), thing.tag}); });
}

void RandomSteps::close(Recorder& recorder, bool submit) {
  if (recorder.commands && submit) {
    recorder.commands->submit().value();
    std::ranges::move(recorder.checks, std::back_inserter(submitted_));
  }
  recorder = {};
}

void RandomSteps::check_arrivals(bool wait) {
  for (; !submitted_.empty() && (wait || submitted_.front().seen.ready()); submitted_.pop_front()) {
    const auto& [seen, tag] = submitted_.front();
    ++checked_draws;
    if (seen.wait_as<Seen>().value()[0] != Seen{tag, tag, 0, tag}) ++wrong_draws;
  }
}

}  // namespace fenceline::test
