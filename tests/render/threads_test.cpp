#include <atomic>
#include <thread>

#include "draw_race.hpp"
#include "suite.hpp"

namespace fenceline::test {
namespace {

using Threads = Rendering;
FENCELINE_IN_BOTH_MODES(Threads);

constexpr std::uint32_t thread_count = 8;

TEST_P(Threads, RecordPartsOfOneFrame) {
  const Pipeline points = point_pipeline(shader.tagged);
  const Texture canvas = target({64, 64}, Format::rgba32_uint);
  Frame frame = device.begin_frame().value();
  std::vector<std::optional<Commands>> parts(thread_count);
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (std::uint32_t thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      Commands& commands = parts[thread].emplace(device.begin_commands().value());
      commands.render({.color = {{canvas}}}, [&](RenderPass& pass) {
        for (std::uint32_t pixel = thread * 16; pixel < (thread + 1) * 16; ++pixel) {
          pass.draw({.pipeline = points,
                     .groups = {commands.transient_group({sampled(tag_texture(pixel))})},
                     .vertices = buffer(Usage::vertex, thread),
                     .constants = Point{static_cast<int>(pixel)},
                     .count = 1});
        }
      });
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (auto& part : parts) frame.append(std::move(*part));
  frame.present().value();
  const auto seen = texels<Seen>(canvas);
  for (std::uint32_t pixel = 0; pixel < thread_count * 16; ++pixel) ASSERT_EQ(seen[pixel], (Seen{pixel / 16, pixel}));
}

TEST_P(Threads, CreateUploadResizeAndDestroyDuringTheFrameLoop) {
  std::atomic<std::uint32_t> running = thread_count;
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (std::uint32_t thread = 0; thread < thread_count; ++thread) {
    threads.emplace_back([&, thread] {
      for (std::uint32_t round = 0; round < 10; ++round) {
        const std::string name = "thread " + std::to_string(thread);
        const Words data = counting(1 + round * 3000, thread);
        const auto words = device.upload_buffer({.name = name, .usage = Usage::storage, .data = data}).value();
        const auto tag =
            device.upload_texture({.name = name, .format = Format::r32_uint, .size = {1, 1}, .data = round}).value();
        const Group both = group({storage(words.resource), sampled(tag.resource)}, name);
        device.resize(words.resource, data.size() * 4 + 4).value();
        EXPECT_TRUE(device.read(words.resource, data.size() * 4)->wait_as<std::uint32_t>().value() == data);
        EXPECT_EQ(texels<std::uint32_t>(tag.resource)[0], round);
      }
      --running;
    });
  }
  Surface surface = device.create_surface({{8, 8}}).value();
  while (running > 0) {
    Frame frame = device.begin_frame(surface).value();
    frame.render({.color = {{frame.backbuffer(), Color{}}}});
    frame.present().value();
    (void)device.memory();
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_P(Threads, DrawWhatOthersDestroyReplaceAndResize) { race_draws_against_changes(device, messages); }

}  // namespace
}  // namespace fenceline::test
