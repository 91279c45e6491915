#include "random_steps.hpp"

#include <random>
#include <second_stream.vert.hpp>
#include <tagged_with_uniform.frag.hpp>

namespace fenceline::test {

RandomSteps::RandomSteps(Device& device, Surface window, Finish finish)
    : device_(device),
      window_(std::move(window)),
      finish_(std::move(finish)),
      pipelines_{Helpers(device).point_pipeline(shader.tagged),
                 Helpers(device).point_pipeline(shaders::tagged_with_uniform_frag),
                 device
                     .create_pipeline({.vertex = shaders::second_stream_vert,
                                       .fragment = shader.tagged,
                                       .streams = {{4, {{Format::r32_uint}}}, {4, {{Format::r32_uint}}}},
                                       .topology = Topology::points,
                                       .color = {{Format::rgba32_uint}}})
                     .value()},
      canvas_(Plot::create_canvas(device)) {}

void RandomSteps::take(Step step, std::uint32_t choice) {
  Thing& thing = things_[choice % things_.size()];
  Recorder& worker = workers_[choice / 4 % workers_.size()];
  switch (step) {
    case create:
    case create_in_background: make(thing, step == create_in_background, choice); break;
    case destroy: thing = {}; break;
    case resize:
      if (thing) thing.resize(device_, choice);
      if (seal_ && choice / 4 % 4 == 1) resize_somehow(device_, seal_, choice);
      break;
    case use_in_frame: use(opened_frame(), choice); break;
    case use_in_worker:
      if (!worker.commands) worker.commands = device_.begin_commands().value();
      use(worker, choice);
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
    case finish_graphics:
    case finish_transfer:
      if (finish_) finish_(step == finish_graphics ? 0 : 1);
      break;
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
  seal_group_.reset();
  seal_.reset();
  device_.reclaim();
  close(frame_, true);
  for (Recorder& worker : workers_) close(worker, true);
  device_.reclaim();
  check_arrivals(true);
  device_.wait_idle().value();
}

void RandomSteps::make(Thing& thing, bool in_background, std::uint32_t choice) {
  // Any of the parts, or the wait for one upload would hide that another had none.
  const std::uint32_t uploaded = in_background ? 7 - choice / 16 % 7 : 0;
  for (const Thing::Part part : Thing::parts_with_data)
    thing.create(device_, part, next_tag_++, (uploaded >> part & 1) != 0);
}

RandomSteps::Recorder& RandomSteps::opened_frame() {
  if (!frame_.commands) frame_.commands = device_.begin_frame(window_).value();
  return frame_;
}

void RandomSteps::use(Recorder& recorder, std::uint32_t choice) {
  constexpr std::array interruptions{create,  create_in_background, destroy,        resize,
                                     reclaim, finish_graphics,      finish_transfer};
  // Not for a choice of 0, so that a sequence of such steps holds no others.
  const bool interrupted = choice / 16 % 4 != 0;
  std::minstd_rand random(choice + 1);
  std::size_t next_thing = choice;
  if (!seal_) {
    seal_ = Helpers(device_).buffer(Usage::uniform, intact_seal);
    seal_group_ = Helpers(device_).group({uniform(seal_)});
  }
  Commands& commands = *recorder.commands;
  Plot& plot = recorder.plots.emplace_back(next_tag_++);
  plot.record(commands, canvas_, [&](RenderPass& pass) {
    // A change of indexing or of pipeline ends a run.
    for (std::uint32_t runs = 1 + random() % 2; runs > 0; --runs) {
      const Indexing indexing = every_indexing[random() % every_indexing.size()];
      const PipelineHandle pipeline = pipelines_[random() % pipelines_.size()];
      for (std::uint32_t draws = 1 + random() % (random() % 3 == 0 ? 3 * long_run : 8); draws > 0; --draws) {
        if (const Thing& thing = things_[std::exchange(next_thing, random()) % things_.size()]) {
          const bool transient = random() % 8 == 0;
          const GroupHandle seal =
              random() % 4 == 0
                  ? commands.transient_group({uniform(commands.transient_buffer(Usage::uniform, intact_seal))})
                  : seal_group_;
          plot.draw(pass, pipeline, transient ? with_transient_group(commands, thing.view()) : thing.view(), indexing,
                    seal);
        }
        if (!interrupted || random() % 10 != 0) continue;
        const Step step = interruptions[random() % interruptions.size()];
        take(step, random() % 100'000);
      }
    }
  });
}

void RandomSteps::close(Recorder& recorder, bool submit) {
  if (recorder.commands && submit) {
    recorder.commands->submit().value();
    std::ranges::move(recorder.plots, std::back_inserter(submitted_));
  }
  recorder = {};
}

void RandomSteps::check_arrivals(bool wait) {
  for (; !submitted_.empty() && (wait || submitted_.front().has_arrived()); submitted_.pop_front()) {
    checked_draws += submitted_.front().draws();
    wrong_draws += submitted_.front().count_wrong_draws();
  }
}

}  // namespace fenceline::test
