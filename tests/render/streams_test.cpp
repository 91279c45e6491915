// A merged draw may read its further streams by address, and must see what one that fetches them does.
#include <attribute.vert.hpp>
#include <bit>
#include <matrix/attribute.vert.hpp>
#include <numeric>
#include <whole/attribute.vert.hpp>

#include "suite.hpp"

namespace fenceline::test {
namespace {

class Streams : public Rendering {
 protected:
  Pipeline with_second(const Shader& vertex, const VertexStream& second) {
    return device
        .create_pipeline({.vertex = vertex,
                          .fragment = shader.point_fragment,
                          .streams = {{4, {{Format::r32_uint}}}, second},
                          .topology = Topology::points,
                          .color = {{Format::rgba32_uint}}})
        .value();
  }

  // What a draw's vertices see when it is the first of its pass, and when it follows many like it from other buffers.
  std::pair<std::vector<Seen>, std::vector<Seen>> alone_and_in_a_run(Draw draw, std::size_t count) {
    constexpr std::int32_t second_half = 2048;
    const Buffer other = buffer(Usage::vertex, Words(4096));
    const auto seen = plot([&](RenderPass& pass) {
      const auto draw_at = [&](Draw moved, std::int32_t pixel) {
        const Point point{pixel, 64};
        moved.constants = point;
        pass.draw(moved);
      };
      draw_at(draw, 0);
      Draw filler = draw;
      filler.vertices = {other, other};
      for (std::uint32_t index = 0; index < long_run; ++index) draw_at(filler, second_half / 2);
      draw_at(draw, second_half);
    });
    return {{seen.begin(), seen.begin() + count}, {seen.begin() + second_half, seen.begin() + second_half + count}};
  }

  Buffer first = buffer(Usage::vertex, counting(512));
};
FENCELINE_IN_BOTH_MODES(Streams);

TEST_P(Streams, OfEveryFormatGiveTheSameValues) {
  constexpr std::uint32_t count = 512;
  constexpr std::uint32_t stride = 20;
  std::vector<std::uint8_t> bytes = noise(std::size_t{count} * stride);
  for (std::size_t at = 1; at < bytes.size(); at += 2) {
    if ((bytes[at] & 0x7c) % 0x7c == 0) bytes[at] ^= 0x20;  // no float is a NaN, or too small to be kept
  }
  std::fill_n(bytes.begin(), stride, 0x80);  // which for signed fractions is less than -1
  const Buffer second = buffer(Usage::vertex, bytes);

  for (auto format = Format(1); format <= Format::bc7_srgb; format = Format(static_cast<int>(format) + 1)) {
    const FormatInfo& info = format_info(format);
    if (!info.vertex) continue;
    const Pipeline pipeline =
        with_second(info.integer ? whole::attribute_vert : shaders::attribute_vert, {stride, {{format, 4}}});
    const auto [alone, in_a_run] =
        alone_and_in_a_run({.pipeline = pipeline, .vertices = {first, second}, .count = count}, count);
    EXPECT_NE(alone[1], alone[2]) << info.name;
    EXPECT_EQ(in_a_run, alone) << info.name;
  }
}

TEST_P(Streams, FollowTheIndexTheBaseVertexAndTheOffset) {
  const Pipeline pipeline = with_second(whole::attribute_vert, {8, {{Format::r32_uint, 4}}});
  const Buffer second = buffer(Usage::vertex, counting(64, 1000));
  const Buffer indices = buffer(Usage::index, Words{9, 5, 3});
  const auto [alone, in_a_run] = alone_and_in_a_run({.pipeline = pipeline,
                                                     .vertices = {{first, 40}, {second, 12}},
                                                     .indices = indices,
                                                     .count = 2,
                                                     .first = 1,
                                                     .base_vertex = -2},
                                                    4);
  EXPECT_THAT(alone, testing::ElementsAre(Seen{}, Seen{1006, 0, 0, 1}, Seen{}, Seen{1010, 0, 0, 1}));
  EXPECT_EQ(in_a_run, alone);
}

TEST_P(Streams, GiveEachInstanceItsMatrix) {
  const Pipeline pipeline = with_second(
      matrix::attribute_vert, {24, {{Format::rg32_float, 0}, {Format::rg32_float, 8}, {Format::rg32_float, 16}}, true});
  std::vector<float> numbers(24);
  std::iota(numbers.begin(), numbers.end(), 0.0F);
  const Buffer second = buffer(Usage::vertex, numbers);
  const auto [alone, in_a_run] = alone_and_in_a_run(
      {.pipeline = pipeline, .vertices = {first, second}, .count = 1, .instances = 2, .first_instance = 1}, 256);
  EXPECT_EQ(alone[64], std::bit_cast<Seen>(std::array<float, 4>{7, 8, 9, 11}));
  EXPECT_EQ(alone[128], std::bit_cast<Seen>(std::array<float, 4>{13, 12, 15, 17}));
  EXPECT_EQ(in_a_run, alone);
}

}  // namespace
}  // namespace fenceline::test
