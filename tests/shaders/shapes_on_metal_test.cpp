#include <fenceline/metal.hpp>
#include <fenceline/vulkan.hpp>

#include "scene.hpp"

namespace fenceline::test {
namespace {

TEST(Shapes, DrawTheSameOnTheModelOfMetal) {
  Messages messages;
  Device on_vulkan = vulkan::create_device(test_desc(Mode::fast, messages)).value();
  Device on_model = metal::create_device(test_desc(Mode::fast, messages)).value();
  for (std::uint32_t seed = 5000; seed < 5000 + size_for_run(20U, 200U) && !HasFailure(); ++seed) {
    const Shape shape(seed, true);
    SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << shape.description);
    const auto seen = draw_scene(on_model, shape, seed);
    ASSERT_TRUE(seen) << seen.error().message;
    EXPECT_TRUE(*seen == draw_scene(on_vulkan, shape, seed).value());
    EXPECT_THAT(messages.take(), testing::IsEmpty());
  }
}

}  // namespace

}  // namespace fenceline::test
