#include "shim.hpp"

namespace fenceline::test {
namespace {

using Interop = OnShim;

TEST_F(Interop, AnAdoptedDeviceIsUsedAndLeftAlive) {
  const vulkan::NativeDevice lender = vulkan::native(open({.validate = true}, {}));
  const vulkan::RequiredFeatures required(lender.physical_device);
  ASSERT_TRUE(required.supported);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, lender.queue_family, 1, &priority};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &required.features, 0, 1, &queue};
  vulkan::Options options = Shim::options();
  options.adopt = lender;
  ASSERT_EQ(vkCreateDevice(lender.physical_device, &info, nullptr, &options.adopt.device), VK_SUCCESS);
  vkGetDeviceQueue(options.adopt.device, lender.queue_family, 0, &options.adopt.queue);
  {
    Device device = vulkan::create_device({}, options).value();
    EXPECT_EQ(vulkan::native(device).device, options.adopt.device);
    Helpers helpers(device);
    const Pipeline flat = helpers.quad_pipeline(shader.color);
    EXPECT_THAT(helpers.paint({1, 1},
                              [&](RenderPass& pass) {
                                pass.draw({.pipeline = flat, .constants = Quad{.color = color_of(red)}, .count = 6});
                              }),
                testing::Each(red));
  }
  EXPECT_EQ(shim.calls_to("vkDestroyDevice") + shim.calls_to("vkDestroyInstance"), 0U);
  vkDestroyDevice(options.adopt.device, nullptr);
}

TEST_F(Interop, OwnCommandsRunOnNativeHandlesBetweenPasses) {
  Helpers helpers(open());
  const Buffer ahead_in_the_pool = helpers.buffer(Usage::storage, 0U);
  const Buffer words = helpers.buffer(Usage::storage, Words{1, 2});
  const Texture canvas = helpers.target({1, 1});
  Readback seen;
  helpers.run([&](Commands& commands) {
    commands.copy([&](CopyPass& pass) { pass.write(words, Words{3, 4}); });
    const auto [buffer, offset] = vulkan::native(helpers.device, words).value();
    vkCmdFillBuffer(vulkan::native(commands).value(), buffer, offset, 4, 5);
    commands.copy([&](CopyPass& pass) { seen = pass.read(words); });
  });
  EXPECT_THAT(seen.wait_as<std::uint32_t>().value(), testing::ElementsAre(5, 4));
  EXPECT_NE(vulkan::native(helpers.device, canvas)->image, VK_NULL_HANDLE);
}

// With the second half, this also shows that validation is listening in all of these tests.
TEST_F(Interop, AForeignObjectIsSafeWhenRetiredAndCaughtWhenDestroyed) {
  Device& device = open();
  VkDevice native = vulkan::native(device).device;
  for (const bool retire : {true, false}) {
    const VkEventCreateInfo info{VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    VkEvent event{};
    ASSERT_EQ(vkCreateEvent(native, &info, nullptr, &event), VK_SUCCESS);
    const auto destroy = [=] { vkDestroyEvent(native, event, nullptr); };
    Commands commands = device.begin_commands().value();
    vkCmdSetEvent(vulkan::native(commands).value(), event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    retire ? device.retire(destroy) : destroy();
    device.reclaim();
    if (retire) commands.submit().value();
    commands = device.begin_commands().value();
    EXPECT_EQ(messages.take().empty(), retire);
  }
}

}  // namespace
}  // namespace fenceline::test
