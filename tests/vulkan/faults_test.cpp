#include <set>

#include "shim.hpp"

namespace fenceline::test {
namespace {

class Faults : public OnShim {
 protected:
  // A program that makes every kind of call, and stops at its first error.
  Result<> run_program(DeviceDesc desc) {
    desc.on_message = messages.callback();
    auto created = vulkan::create_device(desc, Shim::options());
    FENCELINE_TRY(created);
    Device& device = *created;
    native_device = vulkan::native(device).device;
    auto surface =
        device.info().adapter.software ? create_headless_window(device, {8, 8}) : device.create_surface({{8, 8}});
    FENCELINE_TRY(surface);
    const auto tinted =
        device.create_pipeline({.vertex = shader.quad, .fragment = shader.uniform, .color = {{surface->format()}}});
    FENCELINE_TRY(tinted);
    const auto add = device.create_pipeline({.compute = shader.add});
    FENCELINE_TRY(add);
    const auto tint = device.create_buffer({.usage = Usage::uniform, .size = 256, .data = color_of(green)});
    FENCELINE_TRY(tint);
    const auto picture = device.upload_texture(
        {.usage = Usage::sampled | Usage::target, .size = {2, 1}, .mips = 2, .data = std::array{red, red}});
    FENCELINE_TRY(picture);
    const auto group = device.create_group({.bindings = {uniform(*tint), sampled(picture->resource)}});
    FENCELINE_TRY(group);

    for (std::uint32_t number = 0; number < 3; ++number) {
      if (number == 2) surface->resize({9, 8});
      auto frame = device.begin_frame(*surface);
      FENCELINE_TRY(frame);
      FENCELINE_TRY(device.resize(*tint, 512 + number * 16));
      for (std::uint32_t word = 4; word < 24; ++word) FENCELINE_TRY(device.write({*tint, word * 4}, word));
      frame->render({.color = {{.target = picture->resource, .clear = Color{}, .mip = 1}}});
      frame->render({.color = {{frame->backbuffer()}}}, [&](RenderPass& pass) {
        pass.draw({.pipeline = *tinted,
                   .groups = {frame->transient_group({uniform(*tint)})},
                   .constants = Quad{},
                   .count = 6});
      });
      Readback shown;
      frame->copy([&](CopyPass& pass) { shown = pass.read(frame->backbuffer()); });
      FENCELINE_TRY(frame->present());
      const auto pixels = shown.wait_as<Pixel>();
      FENCELINE_TRY(pixels);
      EXPECT_THAT(*pixels, testing::Each(green));
    }
    return device.wait_idle();
  }

  VkDevice native_device{};
};

TEST_F(Faults, EachCallThatCanFailDoesInTurn) {
  std::set<std::string_view> failed_functions;
  std::size_t errors = 0;
  // The short run fails the first call to each function, and the long one every call.
  const bool every_call = size_for_run(false, true);
  for (std::size_t failing = 0, calls = 1; failing < calls; ++failing) {
    std::size_t seen = 0;
    std::string_view failed;
    shim.fault = [&](std::string_view name) {
      if (!failed.empty() || (every_call ? seen++ != failing : failed_functions.contains(name))) return VK_SUCCESS;
      failed = name;
      return VK_ERROR_OUT_OF_HOST_MEMORY;
    };
    const Result<> result = run_program({.validate = true, .time_passes = true});
    ASSERT_THAT(messages.take(), testing::IsEmpty()) << failed;
    ASSERT_EQ(shim.live_objects, 0) << failed;
    if (!result) {
      ++errors;
      ASSERT_EQ(result.error().code, ErrorCode::out_of_memory) << failed << ": " << result.error().message;
    }
    if (!failed.empty()) ++calls;
    failed_functions.insert(failed);
  }
  shim.fault = {};
  EXPECT_THAT(failed_functions,
              testing::IsSupersetOf({"vkCreateDevice", "vkAllocateMemory", "vkQueueSubmit2", "vkEndCommandBuffer"}));
  const bool had_window = failed_functions.contains("vkCreateSwapchainKHR");
  EXPECT_GE(errors, had_window ? 15U : 14U) << "the others succeed at the engine's second try";
}

TEST_F(Faults, TheDeviceIsLostAtEachWaitSubmitAcquireAndPresent) {
  const std::set<std::string_view> can_report_loss{"vkQueueSubmit2", "vkWaitSemaphores", "vkGetSemaphoreCounterValue",
                                                   "vkAcquireNextImageKHR", "vkQueuePresentKHR"};
  std::size_t losing = 0;
  for (;; ++losing) {
    std::size_t seen = 0;
    shim.fault = [&](std::string_view name) {
      if (!can_report_loss.contains(name) || seen++ < losing) return VK_SUCCESS;
      vkDeviceWaitIdle(native_device);  // a lost device does no more work, and this one must not either
      return VK_ERROR_DEVICE_LOST;
    };
    const Result<> result = run_program({});
    if (seen <= losing) break;
    ASSERT_THAT(messages.take(), testing::ElementsAre(testing::HasSubstr("the device is lost"))) << losing;
    ASSERT_EQ(shim.live_objects, 0) << losing;
    if (!result) {
      ASSERT_EQ(result.error().code, ErrorCode::device_lost);
    }
  }
  shim.fault = {};
  EXPECT_GE(losing, 6U);
}

TEST_F(Faults, AfterALossEveryCallFailsAtOnce) {
  Device& device = open({});
  shim.fault = [](std::string_view name) { return name == "vkQueueSubmit2" ? VK_ERROR_DEVICE_LOST : VK_SUCCESS; };
  EXPECT_FALSE(device.begin_frame()->present());
  const std::size_t calls = shim.calls_to("vk");
  EXPECT_EQ(device.begin_frame().error().code, ErrorCode::device_lost);
  EXPECT_EQ(device.begin_commands().error().code, ErrorCode::device_lost);
  EXPECT_EQ(device.create_buffer({.usage = Usage::vertex, .size = 4}).error().code, ErrorCode::device_lost);
  EXPECT_EQ(device.create_texture({.size = {1, 1}}).error().code, ErrorCode::device_lost);
  EXPECT_EQ(device.wait_idle().error().code, ErrorCode::device_lost);
  EXPECT_EQ(shim.calls_to("vk"), calls);
  EXPECT_EQ(messages.take().size(), 1U);
}

TEST_F(Faults, NoDriverNoLayerAndNoSuchDeviceAreExplained) {
  const auto cause = [](const DeviceDesc& desc) {
    return vulkan::create_device(desc, Shim::options()).error().message;
  };
  EXPECT_THAT(cause({.adapter = "abacus"}), testing::HasSubstr("no device has \"abacus\" in its name; choose from \""));
  FENCELINE_REPLACE(shim, vkEnumerateInstanceLayerProperties,
                    [](auto, auto* count, auto*) { return *count = 0, VK_SUCCESS; });
  EXPECT_THAT(cause({.validate = true}), testing::HasSubstr("validation layer is not installed"));
  FENCELINE_REPLACE(shim, vkCreateInstance, [](auto...) { return VK_ERROR_INCOMPATIBLE_DRIVER; });
  EXPECT_THAT(cause({}), testing::HasSubstr("no Vulkan driver is installed"));
}

}  // namespace
}  // namespace fenceline::test
