// Mistakes in shaders, and in what is bound to them.
#include <matrices.comp.hpp>
#include <other_type.frag.hpp>
#include <prefix.frag.hpp>
#include <swapped.frag.hpp>

#include "suite.hpp"

namespace fenceline::test {
namespace {

using ShaderMisuse = Rendering;
FENCELINE_IN_BOTH_MODES(ShaderMisuse);

TEST_P(ShaderMisuse, ABlockMustHoldItsMatricesWithTheirStrides) {
  const Pipeline matrices = device.create_pipeline({.compute = shaders::matrices_comp}).value();
  const Buffer ones = buffer(Usage::uniform, std::vector(16, 1.0F));
  const Buffer sum = buffer(Usage::storage, 0.0F);
  const auto bind = [&](std::uint64_t square, std::uint64_t rows, std::uint64_t several) {
    const Group all = group({uniform(ones, square), uniform(ones, rows), uniform(ones, several), storage(sum)});
    return try_dispatch({matrices, {all}});
  };
  expect_misuse(bind(40, 64, 64), {"declares 44 bytes at set 0, binding 0"});
  expect_misuse(bind(48, 52, 64), {"declares 56 bytes at set 0, binding 1"});
  expect_misuse(bind(48, 64, 52), {"declares 56 bytes at set 0, binding 2"});
  bind(44, 56, 56).value();
  EXPECT_THAT(contents<float>(sum), testing::ElementsAre(3));
}

TEST_P(ShaderMisuse, SpirvThatIsCutAnywhereIsRefused) {
  const auto cut = [](const Shader& whole, std::size_t size) { return Shader{"cut", whole.spirv.first(size)}; };
  for (std::size_t size = 1; size < shader.add.spirv.size(); ++size)
    expect_misuse(device.create_pipeline({.compute = cut(shader.add, size)}), {"has been cut off"});
  // This one calls functions that come after main.
  for (std::size_t size = 1; size < shader.sample.spirv.size(); ++size) {
    expect_misuse(device.create_pipeline(
                      {.vertex = shader.quad, .fragment = cut(shader.sample, size), .color = {{Format::rgba8_unorm}}}),
                  {"has been cut off"});
  }
}

TEST_P(ShaderMisuse, StagesMustAgreeOnTheConstantsThatBothDeclare) {
  const auto with = [&](const Shader& fragment) {
    return device.create_pipeline({.vertex = shader.quad, .fragment = fragment, .color = {{Format::rgba8_unorm}}});
  };
  expect_misuse(with(shaders::swapped_frag), {R"(declares the constant "color" where "quad.vert" has "corners")"});
  expect_misuse(with(shaders::other_type_frag), {R"("color" where "quad.vert" gives it another type)"});
  EXPECT_TRUE(with(shaders::prefix_frag));
}

TEST_P(ShaderMisuse, OneMipCannotBeSampledAndStoredAtOnce) {
  const Pipeline invert = device.create_pipeline({.compute = shader.invert}).value();
  const Texture chain = device
                            .create_texture({.name = "chain",
                                             .usage = Usage::sampled | Usage::storage,
                                             .format = Format::rgba8_unorm,
                                             .size = {2, 1},
                                             .mips = 2,
                                             .data = std::array{red, red, red}})
                            .value();
  const Group second = group({storage(chain, 1)});
  expect_misuse(try_dispatch({invert, {group({sampled(chain)}), second}}),
                {"mips 0 to 1 of texture \"chain\" to be sampled, but mip 1 is also written"});
  try_dispatch({invert, {group({sampled(chain, {}, {0, 1})}), second}}).value();
  EXPECT_THAT(texels(chain, {.mip = 1}), testing::ElementsAre(Pixel{0, 255, 255, 255}));
}

}  // namespace
}  // namespace fenceline::test
