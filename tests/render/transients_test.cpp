// Most transient buffers and groups are parts of others, which must not show.
#include <blocks.frag.hpp>
#include <old/stored.frag.hpp>
#include <random>
#include <second/blocks.frag.hpp>
#include <stored.frag.hpp>
#include <thread>

#include "suite.hpp"

namespace fenceline::test {
namespace {

class Transients : public Rendering {
 protected:
  static Binding block(Commands& commands, std::uint32_t value) {
    return uniform(commands.transient_buffer(Usage::uniform, value));
  }
  void draw_at(RenderPass& pass, std::uint32_t pixel, PipelineHandle with, GroupHandle blocks) const {
    const Point point{static_cast<std::int32_t>(pixel)};
    pass.draw({.pipeline = with, .groups = {material, blocks}, .vertices = vertices, .constants = point, .count = 1});
  }
  Result<Ticket> in_a_pass(const std::function<void(Commands&, RenderPass&)>& record) {
    return try_run([&](Commands& commands) {
      commands.render({.color = {{canvas, Color{0, 0, 0, 0}}}}, [&](RenderPass& pass) { record(commands, pass); });
    });
  }

  Texture canvas = target({64, 64}, Format::rgba32_uint);
  Pipeline pipeline = point_pipeline(shaders::blocks_frag);
  Buffer vertices = buffer(Usage::vertex, 0U);
  Buffer lasting = buffer(Usage::uniform, 77U);
  Texture tag = tag_texture(7);
  Group material = group({sampled(tag)});
};
FENCELINE_IN_BOTH_MODES(Transients);

TEST_P(Transients, GiveEachDrawItsOwnBlocksHoweverTheyAreMixed) {
  constexpr std::uint32_t count = 1500;
  const Pipeline without_first = point_pipeline(second::blocks_frag);
  std::vector<Seen> expected(4096);
  in_a_pass([&](Commands& commands, RenderPass& pass) {
    std::minstd_rand random(1);
    std::vector<Binding> early(count);  // so that some lie before those of the group that they are like
    for (std::uint32_t index = count; index-- > 0;) early[index] = block(commands, 5000 + index);
    for (std::uint32_t pixel = 0; pixel < count; ++pixel) {
      std::array<Binding, 3> entries;
      for (std::uint32_t entry = 0; entry < 3; ++entry) {
        const std::uint32_t kind = entry == 2 && pixel % 16 != 0 ? 0 : random() % 3;
        expected[pixel][entry] = kind == 0 ? 77 : kind == 1 ? 5000 + pixel : 10'000 * (entry + 1) + pixel;
        entries[entry] = kind == 0   ? uniform(lasting)
                         : kind == 1 ? early[pixel]
                                     : block(commands, expected[pixel][entry]);
      }
      const bool has_first = pixel < 1000 ? pixel / 100 % 2 == 0 : pixel % 2 == 0;  // merged, and then not
      expected[pixel][0] *= has_first ? 1 : 0;
      expected[pixel][3] = 7;
      draw_at(pass, pixel, has_first ? pipeline : without_first, commands.transient_group(entries));
    }
  }).value();
  EXPECT_EQ(texels<Seen>(canvas), expected);
}

TEST_P(Transients, AGroupThatIsLikeAnotherIsStillChecked) {
  const auto after_a_right_one = [&](const std::function<std::array<Binding, 3>(Commands&)>& entries) {
    return in_a_pass([&](Commands& commands, RenderPass& pass) {
      draw_at(pass, 0, pipeline, commands.transient_group({block(commands, 1), uniform(lasting), uniform(lasting)}));
      draw_at(pass, 1, pipeline, commands.transient_group(entries(commands)));
    });
  };
  const auto with_first = [&](const std::function<Binding(Commands&)>& first) {
    return after_a_right_one(
        [&](Commands& commands) { return std::array{first(commands), uniform(lasting), uniform(lasting)}; });
  };
  expect_misuse(with_first([](Commands& in) { return uniform(in.transient_buffer(Usage::vertex, 1U)); }),
                {"needs Usage::uniform"});
  expect_misuse(with_first([](Commands& in) { return uniform(in.transient_buffer(Usage::uniform, std::uint16_t{1})); }),
                {"has 2 bytes there"});
  expect_misuse(
      with_first([](Commands& in) { return uniform(in.transient_buffer(Usage::uniform, std::uint16_t{1}), 4); }),
      {"do not fit"});
  expect_misuse(with_first([](Commands& in) { return uniform({in.transient_buffer(Usage::uniform, 1U), 4}); }),
                {"not a multiple"});
  expect_misuse(with_first([&](Commands& in) { return block(in, 2).at(1); }), {"does not serve binding 0"});
  expect_misuse(after_a_right_one([&](Commands& in) {
                  const std::array entries{block(in, 2), uniform(lasting), uniform(lasting)};
                  lasting.reset();
                  return entries;
                }),
                {"was destroyed"});
}

TEST_P(Transients, GroupsDieWithWhatTheyNameAndFollowWhatMoves) {
  const auto three_groups = [&](Commands& commands) {
    std::array<GroupHandle, 3> groups;
    for (std::uint32_t index = 0; index < 3; ++index)
      groups[index] = commands.transient_group({block(commands, index), uniform(lasting, 4), uniform(lasting, 4)});
    return groups;
  };
  in_a_pass([&](Commands& commands, RenderPass& pass) {
    const GroupHandle last = three_groups(commands).back();
    for (std::uint32_t pixel = 0; pixel < long_run; ++pixel) draw_at(pass, pixel, pipeline, last);
    device.resize(lasting, 512).value();
    device.write(lasting, 88U).value();
    draw_at(pass, long_run, pipeline, last);
  }).value();
  EXPECT_EQ(texels<Seen>(canvas)[long_run], (Seen{2, 88, 88, 7}));

  expect_misuse(in_a_pass([&](Commands& commands, RenderPass& pass) {
                  const GroupHandle last = three_groups(commands).back();
                  for (std::uint32_t pixel = 0; pixel < long_run; ++pixel) draw_at(pass, pixel, pipeline, last);
                  lasting.reset();
                  EXPECT_FALSE(device.is_alive(last));
                  draw_at(pass, 0, pipeline, last);
                }),
                {"group \"transient\" is dead, because"});
}

TEST_P(Transients, ServeOtherRecordingsUntilTheirOwnCloses) {
  Commands own = device.begin_commands().value();
  GroupHandle shared;
  Binding data;
  for (std::uint32_t value = 0; value < 3; ++value)
    shared = own.transient_group({data = block(own, value), uniform(lasting), uniform(lasting)});
  const Group named = group({data, data, data});

  Commands other = device.begin_commands().value();
  std::thread([&] {
    other.render({.color = {{canvas}}}, [&](RenderPass& pass) {
      for (std::uint32_t pixel = 0; pixel < long_run; ++pixel) draw_at(pass, pixel, pipeline, shared);
      draw_at(pass, long_run, pipeline, named);
    });
  }).join();
  own = device.begin_commands().value();
  EXPECT_FALSE(device.is_alive(named.handle()));
  for (std::uint32_t value = 0; value < 300; ++value) (void)block(own, 999);
  other.submit().value();
  EXPECT_EQ(texels<Seen>(canvas)[long_run - 1], (Seen{2, 77, 77, 7}));
  EXPECT_EQ(texels<Seen>(canvas)[long_run], (Seen{2, 2, 2, 7}));

  for (int later = 0; later < 4; ++later) {
    expect_misuse(in_a_pass([&](Commands&, RenderPass& pass) { draw_at(pass, 0, pipeline, shared); }),
                  {"group \"transient\" was destroyed"});
    expect_misuse(device.size_of(data.buffer.buffer), {"buffer \"transient\" was destroyed"});
    own = device.begin_commands().value();
    device.wait_idle().value();
    device.reclaim();
    (void)block(own, 1);
  }
}

TEST_P(Transients, BuffersHaveTheirOwnSizesAndBelongToTheEngine) {
  run([&](Commands& commands) {
    const BufferHandle small = commands.transient_buffer(Usage::vertex, Words{1, 2});
    const BufferHandle next = commands.transient_buffer(Usage::vertex, Words{3});
    EXPECT_EQ(device.size_of(small).value(), 8U);
    EXPECT_EQ(contents(small), (Words{1, 2}));
    EXPECT_EQ(contents(next), Words{3});
    expect_misuse(device.write({small, 8}, 1U), {"do not fit"});
    expect_misuse(device.resize(small, 16), {"belongs to a recording"});
    device.destroy(small);
    EXPECT_THAT(messages.take(), testing::ElementsAre(testing::HasSubstr("belongs to its recording")));
  });
}

TEST_P(Transients, GiveEachDrawItsOwnStorageOfItsOwnLength) {
  constexpr std::uint32_t count = 100;
  for (const Shader& fragment : {shaders::stored_frag, old::stored_frag}) {
    const Pipeline stored = point_pipeline(fragment);
    std::vector<Seen> expected(4096);
    in_a_pass([&](Commands& commands, RenderPass& pass) {
      for (std::uint32_t pixel = 0; pixel < count; ++pixel) {
        const std::uint32_t length = pixel == count / 2 ? 0 : 1 + pixel % 5;
        Words words = counting(3 + 2 * length, 1000 * pixel);
        words[0] = pixel % std::max(length, 1U);
        expected[pixel] = {length > 0 ? words[3 + 2 * words[0]] : 0, length, pixel, 7};
        draw_at(pass, pixel, stored,
                commands.transient_group(
                    {storage(commands.transient_buffer(Usage::storage, words)), block(commands, pixel)}));
      }
    }).value();
    EXPECT_EQ(texels<Seen>(canvas), expected);
  }
}

TEST_P(Transients, VerticesOfAnUnknownStrideWasteLittle) {
  const std::vector<float> numbers(693);
  Commands commands = device.begin_commands().value();
  const std::uint64_t before = device.memory()[Category::transient];
  for (int count = 0; count < 2000; ++count) (void)commands.transient_buffer(Usage::vertex, numbers);
  EXPECT_LT(device.memory()[Category::transient] - before, 2500 * sizeof(float) * numbers.size());
}

TEST_P(Transients, CommandsThatMoveInsideAPassStillMakeThem) {
  Commands first = device.begin_commands().value();
  std::optional<Commands> second;
  first.render({.color = {{canvas}}}, [&](RenderPass& pass) {
    (void)block(first, 1);
    second = std::move(first);
    EXPECT_FALSE(first.transient_buffer(Usage::uniform, 1U));  // NOLINT(bugprone-use-after-move)
    draw_at(pass, 0, pipeline, second->transient_group({block(*second, 2), block(*second, 3), block(*second, 4)}));
  });
  EXPECT_THAT(messages.take(), testing::ElementsAre(testing::HasSubstr("moved from")));
  second->submit().value();
  EXPECT_EQ(texels<Seen>(canvas)[0], (Seen{2, 3, 4, 7}));
}

}  // namespace
}  // namespace fenceline::test
