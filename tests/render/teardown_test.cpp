// Whatever overlaps or follows the end of a Device is refused or waited for. Validation and the sanitizers see the
// rest.
#include <latch>
#include <thread>

#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::HasSubstr;

class Teardown : public OwnDevice {
 protected:
  // Drops the device while threads repeat a step, until that says that it has been refused.
  void drop_beside(const std::vector<std::function<bool()>>& steps) {
    std::latch started(static_cast<std::ptrdiff_t>(steps.size()));
    std::vector<std::jthread> threads;
    threads.reserve(steps.size());
    for (const auto& step : steps) {
      threads.emplace_back([&] {
        bool more = step();
        started.count_down();
        while (more) more = step();
      });
    }
    started.wait();
    opened.reset();
  }

  void expect_only_leaks() { EXPECT_THAT(messages.take(), Each(HasSubstr("still alive"))); }
};
FENCELINE_IN_BOTH_MODES(Teardown);

TEST_P(Teardown, ADeleterCanStartNoWork) {
  Device& device = open();
  Buffer words = device.create_buffer({.usage = Usage::storage, .size = 8 << 20}).value();
  Commands earlier = device.begin_commands().value();
  earlier.copy([&](CopyPass& pass) { pass.write(words, 1U); });
  std::vector<ErrorCode> answers;
  const BufferHandle released = Helpers(device).buffer(Usage::vertex, 1U).release();
  device.retire([&, words = std::move(words), earlier = std::move(earlier)]() mutable {
    answers = {device.write(words, noise(8 << 20)).error().code,
               device.resize(words, 16).error().code,
               device.read(words).error().code,
               device.create_texture({.size = {1, 1}, .data = red}).error().code,
               device.begin_frame().error().code,
               device.begin_commands().error().code,
               device.wait_idle().error().code,
               earlier.submit().error().code};
    device.reclaim();
    device.trim();
    device.destroy(released);
  });
  opened.reset();
  EXPECT_THAT(answers, testing::AllOf(testing::SizeIs(8), Each(ErrorCode::device_lost)));
}

TEST_P(Teardown, ADeviceThatIsReplacedIsStillThereForItsDeleters) {
  Device& device = open();
  device.retire([&, released = Helpers(device).buffer(Usage::vertex, 1U).release()] { device.destroy(released); });
  device = create_test_device(desc()).value();
  EXPECT_TRUE(device.begin_frame()->present());
}

TEST_P(Teardown, ReadBacksOnOtherThreadsGetTheirBytesOrAnError) {
  for (int round = 0; round < 5; ++round) {
    Helpers helpers(open());
    const auto data = noise(4 << 20);
    const Readback readback = helpers.device.read(helpers.buffer(Usage::storage, data)).value();
    drop_beside({[&] { return (void)readback.ready(), static_cast<bool>(readback.wait()); },
                 [&] {
                   const auto bytes = readback.wait_as<std::uint8_t>();
                   EXPECT_TRUE(!bytes || *bytes == data);
                   return static_cast<bool>(bytes);
                 }});
    EXPECT_TRUE(readback.ready());
    expect_only_leaks();
  }
}

TEST_P(Teardown, AnOwnerDroppedAfterItWasListedAsALeakIsNoMisuse) {
  Buffer late;
  DeviceDesc hooked = desc();
  hooked.on_message = [&, note = hooked.on_message](const Message& message) {
    note(message);
    if (message.kind == MessageKind::leak) std::jthread([&] { late.reset(); }).join();
  };
  late = Helpers(open(hooked)).buffer(Usage::vertex, 1U);
  opened.reset();
  EXPECT_FALSE(late);
  EXPECT_THAT(messages.take(), testing::ElementsAre(HasSubstr("1 resource was still alive")));
}

TEST_P(Teardown, OwnersCommandsFramesAndSurfacesGoOnOtherThreads) {
  for (int round = 0; round < 5; ++round) {
    Helpers helpers(open());
    const Buffer words = helpers.buffer(Usage::storage, Words(4));
    std::vector<Buffer> owners;
    std::vector<Commands> recordings;
    std::vector<Surface> surfaces;
    std::vector<Frame> frames;
    for (int count = 0; count < 30; ++count) {
      for (int more = 0; more < 10; ++more) owners.push_back(helpers.buffer(Usage::vertex, 1U));
      recordings.push_back(helpers.device.begin_commands().value());
      surfaces.push_back(helpers.device.create_surface({{1, 1}}).value());
      frames.push_back(helpers.device.begin_frame(surfaces.back()).value());
    }
    const auto take_one = [](auto& list, auto use) {
      return [&list, use] {
        use(list.back());
        list.pop_back();
        return !list.empty();
      };
    };
    drop_beside({take_one(owners, [](Buffer&) {}), take_one(surfaces, [](Surface&) {}),
                 take_one(recordings,
                          [&](Commands& commands) {
                            commands.copy([&](CopyPass& pass) {
                              pass.copy(commands.transient_buffer(Usage::vertex, 1U), words, 4);
                            });
                            if (recordings.size() % 2 == 0) (void)commands.submit();
                          }),
                 take_one(frames, [](Frame& frame) {
                   frame.render({.color = {{frame.backbuffer(), Color{}}}});
                   (void)frame.present();
                 })});
    expect_only_leaks();
  }
}

TEST_P(Teardown, APassOnAnotherThreadIsWaitedFor) {
  Device& device = open();
  Commands commands = device.begin_commands().value();
  const Readback probe = device.read(Helpers(device).buffer(Usage::storage, 1U)).value();
  std::latch in_pass(1);
  std::latch closing(1);
  std::jthread recorder([&] {
    commands.copy([&](CopyPass& pass) {
      in_pass.count_down();
      closing.wait();
      pass.write(Helpers(device).buffer(Usage::storage, 1U), 2U);
    });
    EXPECT_EQ(commands.submit().error().code, ErrorCode::device_lost);
  });
  std::jthread watcher([&] {
    while (probe.wait()) std::this_thread::yield();
    closing.count_down();
  });
  in_pass.wait();
  opened.reset();
  expect_only_leaks();
}

TEST_P(Teardown, ATextureThatAwaitsItsMipsLeavesNothingOfTheEnginesBehind) {
  const auto upload = open().upload_texture({.size = {3, 1}, .mips = 2, .data = std::array{red, red, red}}).value();
  opened.reset();
  EXPECT_THAT(messages.take(), testing::ElementsAre(HasSubstr("1 resource was still alive")));
}

}  // namespace
}  // namespace fenceline::test
