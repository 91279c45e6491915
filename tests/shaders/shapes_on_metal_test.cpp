#include <fenceline/metal.hpp>
#include <fenceline/vulkan.hpp>

#include "scene.hpp"

namespace fenceline::test {
namespace {

TEST(Shapes, DrawTheSameOnTheModelOfMetal) {
  Messages messages;
  Device on_vulkan = vulkan::create_device(test_desc(Mode::fast, messages)).value();
  Device on_model = metal::create_device(test_desc(Mode::fast, messages)).value();
  const std::uint32_t count = size_for_run(20U, 200U);
  std::uint32_t refused = 0;
  for (std::uint32_t seed = 5000; seed < 5000 + count && !HasFailure(); ++seed) {
    const Shape shape(seed, true);
    SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << shape.description);
    const auto seen = draw_scene(on_model, shape, seed);
    if (seen) {
      EXPECT_TRUE(*seen == draw_scene(on_vulkan, shape, seed).value());
    } else {
      EXPECT_THAT(seen.error().message, testing::HasSubstr("cannot run on Metal"));
      std::puts(seen.error().message.c_str());
      ++refused;
    }
    EXPECT_THAT(messages.take(), testing::IsEmpty());
  }
  EXPECT_LE(refused, count / 20);
}

}  // namespace

}  // namespace fenceline::test
