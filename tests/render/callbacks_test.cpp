// No callback runs under a lock of the engine's, and none can leave the device stuck by throwing.
#include <stdexcept>

#include "suite.hpp"

namespace fenceline::test {
namespace {

class Callbacks : public OwnDevice {
 protected:
  void expect_a_working_device() {
    Helpers helpers(*opened);
    EXPECT_THAT(helpers.contents(helpers.buffer(Usage::storage, 5U)), testing::ElementsAre(5));
    opened->wait_idle().value();
    EXPECT_EQ(opened->memory().retired, 0U) << "a recording was left open";
  }
};
FENCELINE_IN_BOTH_MODES(Callbacks);

TEST_P(Callbacks, AMisuseMayUseTheDeviceAndThrowToTheCaller) {
  DeviceDesc throwing = desc();
  throwing.on_message = [&](const Message& message) {
    ASSERT_EQ(message.kind, MessageKind::misuse) << message.text;
    (void)opened->memory();
    opened->begin_commands()->submit().value();
    throw std::runtime_error(std::string(message.text));
  };
  Device& device = open(throwing);
  Helpers helpers(device);
  const Buffer words = helpers.buffer(Usage::storage, 1U);
  const Group whole = helpers.group({storage(words, 4)});
  const Texture canvas = helpers.target({1, 1});
  const auto in_commands = [&](const std::function<void(Commands&)>& record) {
    return [&, record] { (void)helpers.try_run(record); };
  };
  for (const std::function<void()>& mistake : std::vector<std::function<void()>>{
           [&] { (void)device.write(words, 1.0); }, [&] { (void)device.resize(words, 2); },
           [&] { (void)device.create_group({.bindings = {uniform(words)}}); }, [&] { (void)device.create_texture({}); },
           [&] { (void)device.create_pipeline(ComputePipelineDesc{}); }, [&] { (void)device.read({words, 4}); },
           [&] { device.destroy(BufferHandle()); }, in_commands([](Commands& commands) { commands.render({}); }),
           in_commands([&](Commands& commands) { (void)commands.transient_group({uniform(words)}); }),
           in_commands([&](Commands& commands) {
             commands.render({.color = {{canvas}}}, [](RenderPass& pass) { pass.draw({}); });
           }),
           in_commands([&](Commands& commands) {
             commands.copy([&](CopyPass& pass) { pass.write(words, 2U); });
             device.resize(words, 8).value();  // which only the submit can see to be wrong
           })}) {
    EXPECT_THROW(mistake(), std::runtime_error);
    expect_a_working_device();
  }
}

TEST_P(Callbacks, WhatAnyOtherThrowsIsPrintedAndGoesNoFurther) {
  DeviceDesc throwing = desc();
  throwing.memory_limit = 4 << 20;
  throwing.on_memory_pressure = [](std::uint64_t) { throw std::runtime_error("no cache"); };
  throwing.on_message = [](const Message&) { throw std::runtime_error("no leaks, please"); };
  Device& device = open(throwing);
  testing::internal::CaptureStderr();
  EXPECT_FALSE(device.create_buffer({.usage = Usage::vertex, .size = 8 << 20}));
  int calls = 0;
  for (int deleter = 0; deleter < 2; ++deleter) device.retire([&] { throw ++calls; });
  expect_a_working_device();
  EXPECT_EQ(calls, 2);
  (void)Helpers(device).buffer(Usage::vertex, 1U).release();
  opened.reset();
  EXPECT_THAT(
      testing::internal::GetCapturedStderr(),
      testing::ContainsRegex("on_memory_pressure threw.*no cache.*a deleter threw.*on_message threw.*no leaks"));
}

}  // namespace
}  // namespace fenceline::test
