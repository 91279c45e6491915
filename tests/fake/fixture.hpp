#pragma once

#include "fake_gpu.hpp"
#include "render/helpers.hpp"

namespace fenceline::test {

// A device on the fake GPU, which must end with no fault, no message and no object left.
class OnFakeGpu : public testing::Test {
 protected:
  Device& open(DeviceDesc desc = {}) {
    desc.on_message = messages.callback();
    return opened.emplace(create_fake_device(gpu, desc).value());
  }

  void TearDown() override {
    opened.reset();
    EXPECT_THAT(gpu.faults, testing::IsEmpty());
    EXPECT_THAT(messages.take(), testing::IsEmpty());
    EXPECT_EQ(gpu.live_objects, 0);
  }

  // Retires a deleter, and returns how often it has been called.
  std::shared_ptr<const int> retire_counter() {
    auto calls = std::make_shared<int>();
    opened->retire([calls] { ++*calls; });
    return calls;
  }

  FakeGpu gpu;
  Messages messages;
  std::optional<Device> opened;
};

inline constexpr std::uint64_t mebibyte = 1 << 20;

}  // namespace fenceline::test
