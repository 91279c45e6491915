// Frames under a memory limit, and writes up to the staging limit.
#include <atomic>
#include <deque>
#include <thread>

#include "suite.hpp"

namespace fenceline::test {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

class NearLimits : public OwnDevice {
 protected:
  void open_with_a_cache(bool gives_way) {
    DeviceDesc limited = desc();
    limited.validate = false;
    limited.memory_limit = 16 * mebibyte;
    limited.on_memory_pressure = [this, gives_way](std::uint64_t bytes) {
      for (std::uint64_t freed = 0; gives_way && freed < bytes && !cache.empty(); freed += 256 << 10) cache.pop_front();
    };
    Helpers helpers(open(limited));
    flat = helpers.quad_pipeline(shader.color);
    canvas = helpers.target({1, 1});
  }

  bool add_to_cache() {
    auto texture = opened->create_texture({.size = {256, 256}});
    if (texture) cache.push_back(std::move(*texture));
    return static_cast<bool>(texture);
  }

  // It uses a transient buffer of so many bytes, a write, scratch memory and a read-back.
  Result<Ticket> frame_of(std::uint64_t bytes) {
    Frame frame = opened->begin_frame().value();
    (void)frame.transient_buffer(Usage::vertex, std::vector<std::byte>(bytes));
    FENCELINE_TRY(opened->write(canvas, {}, red));
    frame.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      for (int draw = 0; draw < 300; ++draw) pass.draw({.pipeline = flat, .constants = Quad{}, .count = 6});
    });
    frame.copy([&](CopyPass& pass) { (void)pass.read(canvas); });
    EXPECT_LE(opened->memory().allocated, 16 * mebibyte);
    return frame.present();
  }

  void TearDown() override {
    cache.clear();
    flat.reset();
    canvas.reset();
    OwnDevice::TearDown();
  }

  std::deque<Texture> cache;
  Pipeline flat;
  Texture canvas;
};
FENCELINE_IN_BOTH_MODES(NearLimits);

TEST_P(NearLimits, ACacheThatNeverGivesWayStillLeavesFramesTheirRoom) {
  open_with_a_cache(false);
  while (add_to_cache()) {
  }
  EXPECT_GE(cache.size(), 54U);
  for (int frame = 0; frame < 10; ++frame) EXPECT_TRUE(frame_of(mebibyte));
}

TEST_P(NearLimits, ACacheGivesWayToFramesThatGrow) {
  open_with_a_cache(true);
  for (int count = 0; count < 100; ++count) ASSERT_TRUE(add_to_cache());
  for (std::uint64_t bytes = 256 << 10; bytes < 8 * mebibyte; bytes += 256 << 10) {
    ASSERT_TRUE(add_to_cache());
    ASSERT_TRUE(frame_of(bytes)) << bytes;
  }
}

TEST_P(NearLimits, AFrameThatLeapsPastItsRoomFailsOnceAndTheRoomComesBackAfterwards) {
  open_with_a_cache(true);
  for (int count = 0; count < 100; ++count) ASSERT_TRUE(add_to_cache());
  const std::size_t full = cache.size();
  EXPECT_EQ(frame_of(6 * mebibyte).error().code, ErrorCode::out_of_memory);
  for (int frame = 0; frame < 30; ++frame) {
    ASSERT_TRUE(add_to_cache());
    ASSERT_TRUE(frame_of(6 * mebibyte)) << frame;
  }
  for (int frame = 0; frame < 300; ++frame) {
    ASSERT_TRUE(add_to_cache());
    opened->begin_frame()->present().value();
  }
  EXPECT_GE(cache.size() + 4, full);
}

TEST_P(NearLimits, ALargeReadBackGetsItsRoomFromTheCache) {
  open_with_a_cache(true);
  const Buffer large = opened->create_buffer({.usage = Usage::storage, .size = 5 * mebibyte}).value();
  for (int count = 0; count < 100; ++count) ASSERT_TRUE(add_to_cache());
  EXPECT_TRUE(opened->read(large));
}

TEST_P(NearLimits, AppendsTakeNoNewBlock) {
  open_with_a_cache(false);
  Frame frame = opened->begin_frame().value();
  const auto draw = [&](Commands& commands) {
    commands.render({.color = {{canvas}}},
                    [&](RenderPass& pass) { pass.draw({.pipeline = flat, .constants = Quad{}, .count = 6}); });
  };
  for (int stretch = 0; stretch < 100; ++stretch) {
    draw(frame);
    Commands part = opened->begin_commands().value();
    draw(part);
    frame.append(std::move(part));
  }
  EXPECT_LE(opened->memory()[Category::transient], 512U << 10);
  EXPECT_TRUE(frame.present());
}

TEST_P(NearLimits, AWriteUpToTheStagingLimitIsSeenWholeOrNotAtAll) {
  DeviceDesc limited = desc();
  limited.validate = false;
  limited.staging_limit = 2 * mebibyte;
  Device& device = open(limited);
  const Buffer words = device.create_buffer({.usage = Usage::storage, .size = 2 * mebibyte}).value();
  const Texture picture = Helpers(device).target({512, 700}, Format::r32_uint);
  std::atomic<int> running = 3;
  const auto repeat = [&](auto write) {
    return std::jthread([&running, write] {
      for (std::uint32_t value = 1; value <= 30; ++value) write(value);
      --running;
    });
  };
  const std::array writers{
      repeat([&](std::uint32_t value) { device.write(words, Words(mebibyte / 2, value)).value(); }),
      repeat([&](std::uint32_t value) { device.write(picture, {}, Words(512 * 700, value)).value(); }),
      repeat([&](std::uint32_t value) {
        device.upload_texture({.size = {512, 512}, .data = Words(512 * 512, value)}).value();
      })};
  while (running > 0) {
    std::array<Readback, 3> seen;
    Helpers(device).run([&](Commands& commands) {
      commands.copy([&](CopyPass& pass) {
        seen = {pass.read(words, 4), pass.read({words, 2 * mebibyte - 4}), pass.read(picture, {.size = {1, 700}})};
      });
    });
    EXPECT_EQ(seen[0].wait_as<int>().value(), seen[1].wait_as<int>().value());
    const auto column = seen[2].wait_as<int>().value();
    EXPECT_EQ(column.front(), column.back());
  }
}

}  // namespace
}  // namespace fenceline::test
