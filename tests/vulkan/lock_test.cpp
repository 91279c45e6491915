// The device's lock is never held across a call to the driver.
#include <future>
#include <set>

#include "shim.hpp"

namespace fenceline::test {
namespace {

using DeviceLock = OnShim;

TEST_F(DeviceLock, IsFreeInEveryVulkanCall) {
  for (const Mode mode : {Mode::fast, Mode::plain}) {
    Device& device = open(test_desc(mode, messages));
    std::set<std::string_view> free_in;
    std::vector<std::future<std::uint32_t>> stuck;
    shim.before_call = [&](std::string_view name) {
      if (!stuck.empty()) return;
      auto asked = std::async(std::launch::async, [&] { return device.frames_in_flight(); });
      if (asked.wait_for(std::chrono::seconds(30)) == std::future_status::ready) return void(free_in.insert(name));
      ADD_FAILURE() << "the lock is held in " << name;
      stuck.push_back(std::move(asked));
    };
    {
      Helpers helpers(device);
      auto window = create_headless_window(device, {4, 4});
      Surface surface = window ? std::move(*window) : device.create_surface({{4, 4}}).value();
      for (std::uint32_t number = 0; number < 4; ++number) {
        const Pipeline flat = helpers.quad_pipeline(shader.uniform, {.color = {{surface.format()}}});
        const Pipeline textured = helpers.quad_pipeline(shader.sample, {.color = {{surface.format()}}});
        const Texture picture =
            device.create_texture({.size = {3, 1}, .mips = 2, .data = std::array{red, red, red}}).value();
        const Buffer tint = helpers.buffer(Usage::uniform, Color{});
        const Group tints = helpers.group({uniform(tint)});
        const Group material = helpers.group({sampled(picture, {.wrap_u = Wrap(number % 3)}, {1, 1})});
        device.resize(tint, 2 << 20).value();
        surface.resize({4 + number, 4});
        Frame frame = device.begin_frame(surface).value();
        (void)frame.transient_group({uniform(frame.transient_buffer(Usage::uniform, Color{}))});
        Commands part = device.begin_commands().value();
        part.render({.color = {{frame.backbuffer()}}}, [&](RenderPass& pass) {
          pass.draw({.pipeline = flat, .groups = {tints}, .constants = Quad{}, .count = 6});
          for (std::uint32_t count = 0; count < long_run; ++count)
            pass.draw({.pipeline = textured, .groups = {{}, material}, .constants = Quad{}, .count = 6});
        });
        if (number % 2 == 0) {
          frame.append(std::move(part));
          frame.present().value();
        }
        (void)helpers.texels(picture);
      }
    }
    device.wait_idle().value();
    device.trim();
    (void)device.memory();
    shim.before_call = {};
    EXPECT_THAT(free_in, testing::IsSupersetOf({"vkCreateDescriptorPool", "vkCreateImageView", "vkCreateSampler",
                                                "vkUpdateDescriptorSets", "vkAllocateMemory", "vkQueueSubmit2",
                                                "vkDestroyDescriptorPool", "vkDestroyCommandPool", "vkDestroyImage"}));
    stuck.clear();
    opened.reset();
  }
}

}  // namespace
}  // namespace fenceline::test
