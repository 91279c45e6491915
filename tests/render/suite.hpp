// The fixture of the rendering tests. Each test runs twice: with the default settings, and with every pool and fast
// path off, where validation can see each resource. Any message that a test does not claim fails it.
#pragma once

#include "helpers.hpp"

namespace fenceline::test {

// Each test program defines this for its backend.
Result<Device> create_test_device(const DeviceDesc& desc);

class Rendering : public testing::TestWithParam<Mode>, public Helpers {
 protected:
  Rendering();
  ~Rendering() override;

  // Expects that the call failed as a misuse, and that the callback got the same sentence once, with these parts.
  void expect_misuse(const Error* error, std::initializer_list<std::string_view> parts);
  template <class T>
  void expect_misuse(const Result<T>& result, std::initializer_list<std::string_view> parts) {
    expect_misuse(result ? nullptr : &result.error(), parts);
  }

  Messages& messages;
};

// For tests that open and drop devices of their own.
class OwnDevice : public testing::TestWithParam<Mode> {
 protected:
  DeviceDesc desc() { return test_desc(GetParam(), messages); }
  Device& open(const DeviceDesc& wanted) { return opened.emplace(create_test_device(wanted).value()); }
  Device& open() { return open(desc()); }

  void TearDown() override {
    opened.reset();
    EXPECT_THAT(messages.take(), testing::IsEmpty());
  }

  Messages messages;
  std::optional<Device> opened;
};

}  // namespace fenceline::test
