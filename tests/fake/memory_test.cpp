#include <random>

#include "fixture.hpp"

namespace fenceline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Memory = OnFakeGpu;

Result<Buffer> allocate(Device& device, std::uint64_t bytes) {
  return device.create_buffer({.name = "block", .usage = Usage::vertex, .size = bytes});
}

TEST_F(Memory, PlateausWithNoFramesAtAll) {
  gpu.keeps_contents = false;
  Device& device = open();
  for (int round = 0; round < 10'000; ++round) {
    allocate(device, mebibyte).value();
    device.create_texture({.size = {512, 512}}).value();
  }
  EXPECT_LT(gpu.peak_bytes, 512 * mebibyte);
}

TEST_F(Memory, ADeleterCanHaveTheScratchMemoryThatCameDueWithIt) {
  gpu.keeps_contents = false;
  Device& device = open({.memory_limit = 64 * mebibyte});
  const Buffer target = allocate(device, 4 * mebibyte).value();
  Commands commands = device.begin_commands().value();
  commands.copy([&](CopyPass& pass) {
    for (int write = 0; write < 10; ++write) pass.write(target, std::vector<std::byte>(4 * mebibyte));
  });
  commands.submit().value();
  bool allocated = false;
  device.retire([&] { allocated = static_cast<bool>(allocate(device, 40 * mebibyte)); });
  device.wait_idle().value();
  EXPECT_TRUE(allocated);
}

TEST_F(Memory, TwoGibibytesGoThroughTheStagingLimitEvenUnderAnOpenRecording) {
  gpu.keeps_contents = false;
  Device& device = open();
  const Buffer target = allocate(device, 128 * mebibyte).value();
  const std::vector<std::byte> data(128 * mebibyte);
  const Commands open_meanwhile = device.begin_commands().value();
  for (int round = 0; round < 16; ++round) device.write(target, data).value();
  EXPECT_LE(gpu.peak_staging_bytes, 64 * mebibyte);
}

TEST_F(Memory, UploadsAroundTheStagingLimitAreExactAndItsMemoryIsGivenBack) {
  gpu.has_transfer_queue = false;
  Device& device = open({.staging_limit = mebibyte, .direct_writes = false});
  Helpers helpers(device);
  for (const std::uint64_t size : {mebibyte, mebibyte - 1, mebibyte, mebibyte + 1, 4 * mebibyte}) {
    const auto data = noise(size, size);
    EXPECT_TRUE(helpers.contents<std::uint8_t>(helpers.buffer(Usage::vertex, data)) == data) << size;
  }
  // One row of this is larger than a piece of staging.
  const auto texels = noise(16384 * 2 * 16);
  const Texture wide =
      device.create_texture({.format = Format::rgba32_uint, .size = {16384, 2}, .data = texels}).value();
  EXPECT_TRUE(helpers.texels<std::uint8_t>(wide) == texels);
  EXPECT_LE(gpu.peak_staging_bytes, mebibyte);
  for (int round = 0; round < 130; ++round) device.reclaim();
  EXPECT_EQ(gpu.staging_bytes, 0U);
}

// Once with the user's limit, and once with the driver's budget.
TEST_F(Memory, UnderPressureRetiredAndCachedMemoryGoesThenTheCallbackIsAskedThenItFails) {
  for (const bool own_limit : {true, false}) {
    std::vector<Buffer> spare;
    std::vector<std::uint64_t> asked;
    gpu.completed = {};
    gpu.budget = own_limit ? 8192 * mebibyte : 64 * mebibyte;
    Device& device =
        open({.memory_limit = own_limit ? 64 * mebibyte : 0, .on_memory_pressure = [&](std::uint64_t bytes) {
                asked.push_back(bytes);
                spare.clear();
              }});
    for (int round = 0; round < 2; ++round) device.create_texture({.size = {512, 512}}).value();
    device.wait_idle().value();
    ASSERT_GT(device.memory().cached, 0U);
    spare.push_back(allocate(device, 20 * mebibyte).value());
    Buffer in_flight = allocate(device, 30 * mebibyte).value();
    device.begin_frame()->present().value();
    in_flight.reset();

    const Buffer fills_the_rest = allocate(device, 36 * mebibyte).value();  // frames keep an eighth
    EXPECT_THAT(asked, testing::IsEmpty());
    Buffer takes_the_spare = allocate(device, 19 * mebibyte).value();
    const auto refused = allocate(device, 2 * mebibyte);
    EXPECT_THAT(asked, ElementsAre(19 * mebibyte, 2 * mebibyte));
    EXPECT_EQ(refused.error().code, ErrorCode::out_of_memory);
    EXPECT_THAT(refused.error().message, HasSubstr("out of memory for buffer \"block\" of 2.0 MiB"));
    takes_the_spare.reset();
    EXPECT_TRUE(allocate(device, 2 * mebibyte));
    EXPECT_LE(gpu.peak_bytes, 64 * mebibyte);
  }
}

TEST_F(Memory, TheCallbackIsAskedAgainForAsLongAsItDropsSomething) {
  std::vector<Buffer> cache;
  Device& device =
      open({.memory_limit = 64 * mebibyte, .on_memory_pressure = [&](std::uint64_t) { cache.pop_back(); }});
  for (int count = 0; count < 28; ++count) cache.push_back(allocate(device, 2 * mebibyte).value());
  EXPECT_TRUE(allocate(device, 20 * mebibyte));
  EXPECT_EQ(cache.size(), 18U);
}

TEST_F(Memory, FramesKeepTheirRoomInTheDriversBudgetToo) {
  gpu.budget = 64 * mebibyte;
  Device& device = open();
  std::vector<Buffer> cache;
  while (auto more = allocate(device, mebibyte / 4)) cache.push_back(std::move(*more));
  for (int number = 0; number < 5; ++number) {
    Frame frame = device.begin_frame().value();
    (void)frame.transient_buffer(Usage::vertex, noise(4 * mebibyte));
    EXPECT_TRUE(frame.present());
  }
}

TEST_F(Memory, TheLagOfTheGpuIsBoundedInBytesWhateverTheJobsAndWhateverElseIsCalled) {
  gpu.keeps_contents = false;
  Device& device = open();
  Surface shown = create_fake_window(gpu, device, {1, 1});
  const std::vector<std::function<void()>> between_jobs{[] {}, [&] { device.reclaim(); },
                                                        [&] { (void)device.begin_frame(shown); }};
  for (const auto& between : between_jobs) {
    for (const std::uint64_t job : {4 * mebibyte, 16 * mebibyte, 100 * mebibyte, 500 * mebibyte}) {
      for (int round = 0; round < 100; ++round) {
        Buffer input = allocate(device, job).value();
        Helpers(device).run([&](Commands& commands) { commands.copy([&](CopyPass& pass) { pass.write(input, 1U); }); });
        input.reset();
        between();
        ASSERT_LE(device.memory().retired, 257 * mebibyte + job) << job;
      }
      device.wait_idle().value();
    }
  }
}

TEST_F(Memory, AWriteAsLargeAsTheStagingLimitIsOneSubmissionAndALargerOneIsSeveral) {
  gpu.keeps_contents = false;
  Device& device = open({.staging_limit = 8 * mebibyte, .direct_writes = false});
  const Buffer target = allocate(device, 9 * mebibyte).value();
  const auto background = device.upload_buffer({.usage = Usage::vertex, .data = noise(3 * mebibyte)}).value();
  const auto submissions_for = [&](std::uint64_t size) {
    const std::uint64_t before = device.begin_commands()->submit()->value;
    device.write(target, std::vector<std::byte>(size)).value();
    return device.begin_commands()->submit()->value - before;
  };
  EXPECT_EQ(submissions_for(8 * mebibyte), 1U);
  EXPECT_GT(submissions_for(8 * mebibyte + 1), 1U);
  EXPECT_LE(gpu.peak_staging_bytes, 8 * mebibyte);
}

TEST_F(Memory, TheErrorNamesARecordingThatHoldsMemoryBack) {
  Device& device = open({.memory_limit = 64 * mebibyte});
  const Commands open_meanwhile = device.begin_commands("bake").value();
  allocate(device, 40 * mebibyte).value();
  EXPECT_THAT(allocate(device, 40 * mebibyte).error().message,
              HasSubstr("40.0 MiB are retired and wait for recording \"bake\""));
}

TEST_F(Memory, ARecordingIsReportedOnceMuchPilesUpBehindIt) {
  Device& device = open();
  const Commands open_meanwhile = device.begin_commands("bake").value();
  for (int frame = 0; frame < 100; ++frame) {
    allocate(device, 8 * mebibyte).value();
    device.begin_frame()->present().value();
  }
  EXPECT_THAT(messages.take(), ElementsAre(HasSubstr("is still open, and holds back 520.0 MiB")));
}

TEST_F(Memory, ABudgetThatFallsBelowUsageRefusesMoreUntilItRises) {
  gpu.budget = 64 * mebibyte;  // of which frames keep 8
  Device& device = open();
  const Buffer held = allocate(device, 32 * mebibyte).value();
  gpu.budget = mebibyte;
  EXPECT_FALSE(allocate(device, 16));
  gpu.budget = 40 * mebibyte + 4096;
  EXPECT_TRUE(allocate(device, 16)) << "a pool block must shrink to fit";
}

TEST_F(Memory, AMassOfDropsIsReclaimedOverFramesEvenUnderChurn) {
  Device& device = open({.pooling = false});
  std::vector<Buffer> many(100'000);
  for (Buffer& buffer : many) buffer = allocate(device, 16).value();
  device.begin_frame()->present().value();
  many.clear();
  gpu.finish();
  device.begin_frame()->present().value();
  EXPECT_GT(gpu.live_objects, 1000);

  for (int frame = 0; frame < 1000 && gpu.live_objects > 300; ++frame) {
    Frame open_frame = device.begin_frame().value();
    for (int churn = 0; churn < 100; ++churn) allocate(device, 16).value();
    open_frame.present().value();
  }
  EXPECT_LE(gpu.live_objects, 300);
}

TEST_F(Memory, PressureOverridesTheTimeSlice) {
  Device& device = open({.memory_limit = 64 * mebibyte});
  std::vector<Buffer> many(100'000);
  for (Buffer& buffer : many) buffer = allocate(device, 512).value();
  device.begin_frame()->present().value();
  many.clear();
  EXPECT_TRUE(allocate(device, 56 * mebibyte));
}

TEST_F(Memory, OnlyRepeatedTexturesAreCachedAndTheCacheShrinksWhenIdle) {
  Device& device = open();
  for (std::uint32_t width = 1; width < 100; ++width) device.create_texture({.size = {width, 64}}).value();
  device.wait_idle().value();
  EXPECT_EQ(device.memory().cached, 0U);

  std::vector<Texture> many(100);
  for (Texture& texture : many) texture = device.create_texture({.size = {1024, 1024}}).value();
  many.clear();
  device.wait_idle().value();
  EXPECT_EQ(device.memory().cached, 256 * mebibyte);
  const std::uint64_t allocations = gpu.allocations;
  device.create_texture({.size = {1024, 1024}}).value();
  EXPECT_EQ(gpu.allocations, allocations);

  device.wait_idle().value();
  for (int round = 0; round < 130; ++round) device.reclaim();
  EXPECT_EQ(gpu.live_bytes, 0U);
}

TEST_F(Memory, PooledRangesNeverOverlapAndWasteLittle) {
  Device& device = open({.poison = true});
  std::mt19937 random(3);
  std::vector<std::pair<Buffer, std::vector<std::uint8_t>>> live(600);
  for (std::uint32_t step = 0; step < 12'000; ++step) {
    auto& [buffer, data] = live[random() % live.size()];
    data.assign(1 + random() % (16U << random() % 13), static_cast<std::uint8_t>(step));
    buffer = Helpers(device).buffer(random() % 4 == 0 ? Usage::storage : Usage::vertex, data);
    if (step % 50 == 0) device.wait_idle().value();
  }
  const MemoryReport report = device.memory();
  EXPECT_LE(report.allocated, 3 * report[Category::mesh]);
  for (auto& [buffer, data] : live) ASSERT_TRUE(Helpers(device).contents<std::uint8_t>(buffer) == data);
  live.clear();
  device.wait_idle().value();
  device.trim();
  EXPECT_EQ(gpu.live_bytes, 0U);
}

}  // namespace
}  // namespace fenceline::test
