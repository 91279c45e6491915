// Takes the steps that a program might, in any order, on any device. A use is a pass of tagged points, in runs that a
// backend can merge, with other steps between its draws. Every draw is read back.
#pragma once

#include <deque>

#include "tagged_points.hpp"

namespace fenceline::test {

class RandomSteps {
 public:
  // clang-format off
  enum Step : std::uint8_t {
    create, create_in_background, destroy, resize, use_in_frame, use_in_worker, present, abandon_frame, skip_frame,
    submit_worker, abandon_worker, change_frames_in_flight, reclaim, finish_graphics, finish_transfer, step_count
  };
  // clang-format on

  // Lets a GPU that is held back finish one more submission of a queue.
  using Finish = std::function<void(std::size_t queue)>;

  RandomSteps(Device& device, Surface window, Finish finish = {});

  // The choice picks among resources, recorders, sizes and runs.
  void take(Step step, std::uint32_t choice);
  void take_random(std::uint32_t seed, std::size_t count);
  // Closes what is open, drops every resource, waits, and checks every read-back.
  void settle();

  std::size_t wrong_draws = 0;
  std::size_t checked_draws = 0;

 private:
  struct Recorder {
    std::optional<Commands> commands;
    std::vector<Plot> plots;
  };

  void make(Thing& thing, bool in_background, std::uint32_t choice);
  Recorder& opened_frame();
  void use(Recorder& recorder, std::uint32_t choice);
  void close(Recorder& recorder, bool submit);
  void check_arrivals(bool wait);

  Device& device_;
  Surface window_;
  Finish finish_;
  std::array<Pipeline, 3> pipelines_;  // the second also reads the seal, and the third a second stream
  Buffer seal_;
  Group seal_group_;
  Texture canvas_;
  std::array<Thing, 4> things_;
  Recorder frame_;
  std::array<Recorder, 3> workers_;
  std::deque<Plot> submitted_;
  std::uint32_t next_tag_ = 1;
};

}  // namespace fenceline::test
