// Takes the steps that a program might, in any order, on any device. Every draw reads a buffer and a texture that hold
// tags of their own, and is read back: a resource that was freed early shows as poison or as another's tag.
#pragma once

#include <deque>

#include "helpers.hpp"

namespace fenceline::test {

class RandomSteps {
 public:
  // clang-format off
  enum Step : std::uint8_t {
    create, create_in_background, destroy, resize, use_in_frame, use_in_worker, present, abandon_frame, skip_frame,
    submit_worker, abandon_worker, change_frames_in_flight, reclaim, finish_graphics, finish_transfer, step_count
  };
  // clang-format on

  // `finish` lets the GPU finish one more submission of a queue.
  RandomSteps(Device& device, Surface window, std::function<void(std::size_t queue)> finish);

  // The choice picks among resources, recorders and sizes.
  void take(Step step, std::uint32_t choice);
  void take_random(std::uint32_t seed, std::size_t count);
  // Closes what is open, drops every resource, waits, and checks every read-back.
  void settle();

  std::size_t wrong_draws = 0;
  std::size_t checked_draws = 0;

 private:
  struct Thing {
    std::uint32_t tag = 0;
    Buffer vertices;
    Texture texture;
    Group group;
  };
  struct Check {
    Readback seen;
    std::uint32_t tag;
  };
  struct Recorder {
    std::optional<Commands> commands;
    std::vector<Check> checks;
  };

  void make(Thing& thing, bool in_background, std::uint32_t choice);
  Recorder& opened_frame();
  void use(Recorder& recorder, const Thing& thing);
  void close(Recorder& recorder, bool submit);
  void check_arrivals(bool wait);

  Device& device_;
  Surface window_;
  std::function<void(std::size_t)> finish_;
  Pipeline pipeline_;
  Texture canvas_;
  std::array<Thing, 4> things_;
  Recorder frame_;
  std::array<Recorder, 3> workers_;
  std::deque<Check> submitted_;
  std::uint32_t next_tag_ = 1;
};

}  // namespace fenceline::test
