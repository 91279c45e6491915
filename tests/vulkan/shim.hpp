// Stands between the backend and Vulkan, as Options::loader: it counts calls and objects, makes calls fail, and lets a
// test replace any function. Only one may exist at a time.
#pragma once

#include <any>
#include <fenceline/vulkan.hpp>
#include <map>
#include <mutex>

#include "render/helpers.hpp"

namespace fenceline::test {

class Shim {
 public:
  Shim();
  Shim(const Shim&) = delete;
  ~Shim();

  [[nodiscard]] static vulkan::Options options();

  // Calls `function(real, arguments...)` in place of the Vulkan function.
  template <class Pointer, class Function>
  void replace(const std::string& name, Function function) {
    replacements[name] = typename Replacement<Pointer>::Type(std::move(function));
  }
  // Leaves an extension out of the lists that the backend sees.
  void hide_device_extension(std::string_view name);

  // How many calls there have been to functions whose names start so.
  [[nodiscard]] std::size_t calls_to(std::string_view prefix);

  template <class Pointer>
  struct Replacement;
  template <class Return, class... Arguments>
  struct Replacement<Return(VKAPI_PTR*)(Arguments...)> {
    using Type = std::function<Return(Return(VKAPI_PTR*)(Arguments...), Arguments...)>;
  };

  std::function<void(std::string_view name)> before_call;
  // Asked before each call that can fail; anything but VK_SUCCESS is returned in place of making the call.
  std::function<VkResult(std::string_view name)> fault;
  std::map<std::string, std::any, std::less<>> replacements;
  std::mutex mutex;
  std::map<std::string_view, std::size_t> calls;
  std::int64_t live_objects = 0;
};

// The arguments are the function's name, and a lambda that takes the real function and then its arguments.
#define FENCELINE_REPLACE(shim, name, ...) (shim).replace<PFN_##name>(#name, __VA_ARGS__)

// A surface that needs no display, where the driver has those.
Result<Surface> create_headless_window(Device& device, Extent size);

// Dispatches each of so many transient groups once, so that each gets a descriptor set.
void use_transient_sets(Frame& frame, PipelineHandle add, int count);

// A Shim and a device on it, which must end with no message and no Vulkan object left.
class OnShim : public testing::Test {
 protected:
  Device& open(DeviceDesc desc = {.validate = true}, const vulkan::Options& options = Shim::options()) {
    desc.on_message = messages.callback();
    return opened.emplace(vulkan::create_device(desc, options).value());
  }

  void TearDown() override {
    opened.reset();
    EXPECT_THAT(messages.take(), testing::IsEmpty());
    EXPECT_EQ(shim.live_objects, 0);
  }

  Shim shim;
  Messages messages;
  std::optional<Device> opened;
};

}  // namespace fenceline::test
