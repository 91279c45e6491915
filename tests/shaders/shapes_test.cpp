#include <fenceline/vulkan.hpp>

#include "forms.hpp"
#include "scene.hpp"

namespace fenceline::test {
namespace {

TEST(Shapes, DrawTheSameMergedAndAsWritten) {
  Messages messages;
  Device merging = vulkan::create_device(test_desc(Mode::fast, messages)).value();
  Device plain = vulkan::create_device(test_desc(Mode::plain, messages)).value();
  for (std::uint32_t seed = 0; seed < size_for_run(60U, 600U) && !HasFailure(); ++seed) {
    const Shape shape(seed);
    SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << shape.description);
    const auto expected = draw_scene(plain, shape, seed);
    ASSERT_TRUE(expected) << expected.error().message;
    EXPECT_EQ(plain.last_frame().merged_draws, 0U);
    EXPECT_EQ(std::ranges::count(*expected, 1U, [](const auto& pixel) { return pixel[1]; }), draws_in_scene);
    EXPECT_TRUE(draw_scene(merging, shape, seed).value() == *expected);
    EXPECT_GT(merging.last_frame().merged_draws, draws_in_scene * 3 / 4);
    EXPECT_THAT(messages.take(), testing::IsEmpty());
  }
}

TEST(Shapes, AreValidInEveryFormAndHaveAnInvariantPosition) {
  for (std::uint32_t seed = 1000; seed < size_for_run(1100U, 2000U) && !HasFailure(); ++seed) {
    const Shape shape(seed);
    const std::vector<Words> forms = all_forms_of(shape.spirv[0], shape.spirv[1]);
    EXPECT_EQ(forms.size(), 8U) << shape.description;
    for (std::size_t form = 0; form < forms.size(); ++form) {
      EXPECT_EQ(complaint_about(forms[form]), "")
          << "seed " << seed << ": " << shape.description << disassemble(forms[form]);
      if (form % 2 == 0) {
        EXPECT_THAT(disassemble(forms[form]), testing::HasSubstr(" Invariant"));
      }
    }
  }
}

}  // namespace

}  // namespace fenceline::test
