// Squares a batch of numbers on the GPU in each frame, and collects the answers as they arrive, without a stall.
// It has no window, so --headless changes nothing.
#include <cstdio>
#include <deque>
#include <fenceline/vulkan.hpp>
#include <numeric>
#include <squares.comp.hpp>

using namespace fenceline;

int main() {
  constexpr std::uint32_t batch = 1024;
  constexpr std::uint64_t count = 20 * batch;

  Device device = vulkan::create_device().value();
  const Pipeline square = device.create_pipeline({.compute = shaders::squares_comp}).value();
  const Buffer squares = device.create_buffer({.name = "squares", .usage = Usage::storage, .size = batch * 4}).value();
  const Group output = device.create_group({.bindings = {storage(squares)}}).value();

  std::deque<Readback> answers;
  std::uint64_t sum = 0;
  const auto collect_oldest = [&] {
    const auto numbers = answers.front().wait_as<std::uint32_t>().value();
    sum = std::accumulate(numbers.begin(), numbers.end(), sum);
    answers.pop_front();
  };

  for (std::uint32_t first = 0; first < count; first += batch) {
    Frame frame = device.begin_frame().value();
    frame.compute("square", [&](ComputePass& pass) {
      pass.dispatch({.pipeline = square, .groups = {output}, .constants = first, .workgroups = {batch / 64}});
    });
    frame.copy([&](CopyPass& pass) { answers.push_back(pass.read(squares)); });
    frame.present().value();
    while (!answers.empty() && answers.front().ready()) collect_oldest();
  }
  while (!answers.empty()) collect_oldest();

  std::printf("The squares below %ju add up to %ju.\n", std::uintmax_t{count}, std::uintmax_t{sum});
  return sum == (count - 1) * count * (2 * count - 1) / 6 ? 0 : 1;
}
