#include "suite.hpp"

namespace fenceline::test {
namespace {

// Opening a device takes longer than most tests, so they share one for each mode.
class SharedDevices : public testing::Environment {
 public:
  Device& device(Mode mode) {
    std::optional<Device>& device = devices_[static_cast<std::size_t>(mode)];
    if (!device) device = create_test_device(test_desc(mode, messages)).value();
    return *device;
  }

  void TearDown() override {
    devices_ = {};
    EXPECT_THAT(messages.take(), testing::IsEmpty());
  }

  Messages messages;

 private:
  std::array<std::optional<Device>, 2> devices_;
};

SharedDevices& shared = *static_cast<SharedDevices*>(testing::AddGlobalTestEnvironment(new SharedDevices));

}  // namespace

Rendering::Rendering() : Helpers(shared.device(GetParam())), messages(shared.messages) {}

Rendering::~Rendering() {
  EXPECT_TRUE(device.wait_idle());
  EXPECT_THAT(messages.take(), testing::IsEmpty());
  EXPECT_EQ(device.memory().retired, 0U);
}

void Rendering::expect_misuse(const Error* error, std::initializer_list<std::string_view> parts) {
  ASSERT_NE(error, nullptr) << "no error about " << *parts.begin();
  EXPECT_EQ(error->code, ErrorCode::misuse);
  EXPECT_THAT(messages.take(), testing::ElementsAre(error->message));
  for (const std::string_view part : parts) EXPECT_THAT(error->message, testing::HasSubstr(part));
}

}  // namespace fenceline::test
