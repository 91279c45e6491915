// Whichever way a backend issues a draw, its shader must see the same vertices, indices, constants and groups.
#include <random>

#include "suite.hpp"

namespace fenceline::test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Draws = Rendering;
FENCELINE_IN_BOTH_MODES(Draws);

TEST_P(Draws, SeeTrueVertexAndInstanceIndices) {
  const Pipeline points = point_pipeline();
  const Buffer ahead_in_the_pool = buffer(Usage::vertex, Words(100));
  const Buffer vertices = buffer(Usage::vertex, counting(8, 100));
  const auto seen = plot([&](RenderPass& pass) {
    pass.draw({.pipeline = points,
               .vertices = BufferSlice{vertices, 4},
               .constants = Point{0, 10, 77},
               .count = 2,
               .instances = 2,
               .first = 3,
               .first_instance = 5});
  });
  EXPECT_EQ(seen[53], (Seen{104, 3, 5, 77}));
  EXPECT_EQ(seen[54], (Seen{105, 4, 5, 77}));
  EXPECT_EQ(seen[64], (Seen{105, 4, 6, 77}));
  EXPECT_EQ(std::ranges::count(seen, Seen{}), 64 * 64 - 4);
}

TEST_P(Draws, TakeIndicesOfBothWidthsWithABaseVertex) {
  const Pipeline points = point_pipeline();
  const Buffer vertices = buffer(Usage::vertex, counting(16, 100));
  const Buffer narrow = buffer(Usage::index, std::array<std::uint16_t, 4>{0, 0, 9, 4});
  const Buffer wide = buffer(Usage::index, Words{0, 12, 7});
  const auto seen = plot([&](RenderPass& pass) {
    pass.draw({.pipeline = points,
               .vertices = vertices,
               .indices = narrow,
               .index_type = IndexType::uint16,
               .constants = Point{0},
               .count = 2,
               .first = 2,
               .base_vertex = 3});
    pass.draw({.pipeline = points,
               .vertices = vertices,
               .indices = {wide, 4},
               .constants = Point{20},
               .count = 2,
               .base_vertex = -2});
  });
  EXPECT_THAT((std::array{seen[12], seen[7], seen[30], seen[25]}),
              ElementsAre(Seen{112, 12}, Seen{107, 7}, Seen{110, 10}, Seen{105, 5}));
}

TEST_P(Draws, ReadStridesThatDoNotDivideTheOffset) {
  for (const std::uint32_t words : {3, 5, 12, 511}) {
    const Pipeline points = point_pipeline(shader.point_fragment, words * 4);
    std::vector<Buffer> meshes;
    meshes.reserve(8);
    for (std::uint32_t mesh = 0; mesh < 8; ++mesh)
      meshes.push_back(buffer(Usage::vertex, counting(2 * words + 1, mesh * 100)));
    const auto seen = plot([&](RenderPass& pass) {
      for (int mesh = 0; mesh < 8; ++mesh) {
        pass.draw(
            {.pipeline = points, .vertices = BufferSlice{meshes[mesh], 4}, .constants = Point{2 * mesh}, .count = 2});
      }
    });
    for (std::uint32_t mesh = 0; mesh < 8; ++mesh) EXPECT_EQ(seen[2 * mesh + 1], (Seen{mesh * 100 + words + 1, 1}));
  }
}

TEST_P(Draws, ReadASecondStreamByVertexOrByInstance) {
  const Buffer first = buffer(Usage::vertex, Words{1, 2, 3});
  const Buffer second = buffer(Usage::vertex, Words{10, 20, 30});
  for (const bool per_instance : {false, true}) {
    const Pipeline points =
        device
            .create_pipeline({.vertex = shader.two_streams,
                              .fragment = shader.point_fragment,
                              .streams = {{4, {{Format::r32_uint}}}, {4, {{Format::r32_uint}}, per_instance}},
                              .topology = Topology::points,
                              .color = {{Format::rgba32_uint}}})
            .value();
    const auto seen = plot([&](RenderPass& pass) {
      for (int draw = 0; draw < 5; ++draw) {
        pass.draw({.pipeline = points,
                   .vertices = {first, second},
                   .constants = Point{draw * 10, 2},
                   .count = 1,
                   .instances = 2,
                   .first = 1,
                   .first_instance = 1});
      }
    });
    EXPECT_EQ(seen[43], (Seen{22, 1, 1}));
    EXPECT_EQ(seen[45], (Seen{per_instance ? 32U : 22U, 1, 2}));
  }
}

TEST_P(Draws, ComeFromAnIndirectBuffer) {
  const Pipeline points = point_pipeline();
  const Buffer vertices = buffer(Usage::vertex, counting(8, 100));
  const Buffer indices = buffer(Usage::index, Words{0, 5});
  const Buffer plain = buffer(Usage::indirect, std::array<IndirectDraw, 2>{{{1, 1, 2, 0}, {1, 1, 4, 1}}});
  const Buffer indexed = buffer(Usage::indirect, std::array<IndirectIndexedDraw, 2>{{{}, {1, 1, 1, 2, 3}}});
  const auto seen = plot([&](RenderPass& pass) {
    pass.draw({.pipeline = points, .vertices = vertices, .constants = Point{60, 0, 1}, .count = 1});
    pass.draw({.pipeline = points, .vertices = vertices, .constants = Point{0, 10, 2}, .indirect = plain, .count = 2});
    pass.draw({.pipeline = points,
               .vertices = vertices,
               .indices = indices,
               .constants = Point{0, 10, 3},
               .indirect = {indexed, sizeof(IndirectIndexedDraw)}});
  });
  EXPECT_THAT((std::array{seen[60], seen[2], seen[14], seen[37]}),
              ElementsAre(Seen{100, 0, 0, 1}, Seen{102, 2, 0, 2}, Seen{104, 4, 1, 2}, Seen{107, 7, 3, 3}));
}

// Long enough to fill several runs and blocks, with every kind of change between neighbours.
TEST_P(Draws, KeepTheirOwnStateInLongMixedSequences) {
  const std::array pipelines{point_pipeline(shader.tagged), point_pipeline(shader.tagged, 8)};
  const Buffer indices = buffer(Usage::index, 0U);
  std::vector<Buffer> meshes;
  std::vector<Texture> textures;
  std::vector<Group> materials;
  for (std::uint32_t index = 0; index < 16; ++index) {
    meshes.push_back(
        device.create_buffer({.usage = Usage::vertex, .size = index == 15 ? 2U << 20 : 8, .data = 100 + index})
            .value());
    materials.push_back(group({sampled(textures.emplace_back(tag_texture(200 + index)))}));
  }
  for (const bool as_list : {false, true}) {
    std::mt19937 random(7);
    std::vector<Seen> expected;
    const auto add_all = [&](auto add) {
      for (std::uint32_t pixel = 0; pixel < 64 * 64; ++pixel) {
        const bool calm = pixel < 2000;
        const std::uint32_t mesh = random() % (calm ? 15 : 16);
        const std::uint32_t material = random() % 16;
        add({.pipeline = pipelines[!calm && random() % 8 == 0],
             .groups = {materials[material]},
             .vertices = meshes[mesh],
             .indices = !calm && random() % 4 == 0 ? indices.handle() : BufferHandle(),
             .constants = Point{static_cast<int>(pixel), 0, pixel},
             .count = 1,
             .first_instance = pixel % 3});
        expected.push_back({100 + mesh, 200 + material, pixel % 3, pixel});
      }
    };
    const auto seen = plot([&](RenderPass& pass) {
      if (!as_list) return add_all([&](const Draw& draw) { pass.draw(draw); });
      pass.draw_list([&](DrawList& list) { add_all([&](const Draw& draw) { list.add(draw); }); });
    });
    EXPECT_TRUE(seen == expected) << "as a list: " << as_list;
  }
}

TEST_P(Draws, HappenInOrder) {
  const Pipeline flat = quad_pipeline(shader.color);
  EXPECT_THAT(paint({2, 2},
                    [&](RenderPass& pass) {
                      for (int draw = 0; draw < 600; ++draw)
                        pass.draw({.pipeline = flat, .constants = Quad{.color = color_of(red)}, .count = 6});
                      pass.draw({.pipeline = flat, .constants = Quad{.color = color_of(blue)}, .count = 6});
                      pass.draw({.pipeline = flat, .constants = Quad{.color = color_of(green)}, .count = 0});
                    }),
              Each(blue));
}

TEST_P(Draws, OfAListKeepTheScissorThatTheyWereAddedUnder) {
  const std::array flat{quad_pipeline(shader.color), quad_pipeline(shader.color)};
  EXPECT_THAT(
      paint({3, 1},
            [&](RenderPass& pass) {
              pass.draw_list([&](DrawList& list) {
                pass.set_scissor({0, 0, 2, 1});
                list.add({.pipeline = flat[0], .constants = Quad{{-1, -1, -0.4F, 1}, color_of(red)}, .count = 6});
                list.add({.pipeline = flat[1], .constants = Quad{{-0.4F, -1, 1, 1}, color_of(green)}, .count = 6});
                pass.set_scissor({0, 0, 3, 1});
              });
            }),
      ElementsAre(red, green, black));
}

}  // namespace
}  // namespace fenceline::test
