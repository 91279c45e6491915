// Each hazard has a barrier that names its stages and accesses. Validation cannot tell: it does not see what merged
// draws read, nor vertices that are indexed or per instance, and a software driver seldom loses the race.
#include "render/ordering/composer.hpp"
#include "render/ordering/player.hpp"
#include "trace.hpp"

namespace fenceline::test::ordering {
namespace {

// Any one bit of each mask will do.
struct Need {
  VkPipelineStageFlags2 stages;
  VkAccessFlags2 access;
};

// In the order in which a draw passes them; each with the wider bits that stand for it too.
enum Stage : std::uint8_t { indirect, index, attribute, vertex, early_tests, fragment, late_tests, color, compute };
constexpr std::array<VkPipelineStageFlags2, compute + 1> stage_bits{
    VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,
    VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT | VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT,
    VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT | VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT,
    VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT,
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT,
    VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
    VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
    VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT};

Stage stage_of(Role role, bool is_source) {
  if (info(role).usage == Usage::indirect) return indirect;
  if (info(role).usage == Usage::index) return index;
  if (info(role).usage == Usage::vertex) return attribute;
  if (info(role).actor == Actor::dispatch) return compute;
  if (role == Role::color_target) return color;
  if (role == Role::depth_target) return is_source ? late_tests : early_tests;
  return info(role).name.starts_with("vertex") ? vertex : fragment;
}

VkAccessFlags2 access_of(Role role, bool merged) {
  constexpr VkAccessFlags2 shader_read = VK_ACCESS_2_SHADER_READ_BIT;
  if (role == Role::color_target) return VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT;
  if (role == Role::depth_target) return VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
  if (info(role).writes) return VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | VK_ACCESS_2_SHADER_WRITE_BIT;
  switch (info(role).usage) {
    case Usage::indirect: return VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT;
    case Usage::index: return VK_ACCESS_2_INDEX_READ_BIT;
    case Usage::vertex: return VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT;
    case Usage::sampled: return VK_ACCESS_2_SHADER_SAMPLED_READ_BIT | shader_read;
    default: break;
  }
  // A merged draw reads its uniform blocks by their addresses, and so as storage.
  if (info(role).usage == Usage::uniform && !merged) return VK_ACCESS_2_UNIFORM_READ_BIT;
  return VK_ACCESS_2_SHADER_STORAGE_READ_BIT | shader_read;
}

// Where only the order matters, a source stage brings in those before it, and a target stage those after it.
Need need_of(Role role, bool is_source, bool only_order, bool merged) {
  const Stage own = stage_of(role, is_source);
  Need need{stage_bits[own] | VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
            access_of(role, merged) | (info(role).writes ? VK_ACCESS_2_MEMORY_WRITE_BIT : VK_ACCESS_2_MEMORY_READ_BIT)};
  if (own != compute) need.stages |= VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT;
  if (!only_order) return need;
  if (own == compute) need.stages |= is_source ? 0 : stage_bits[indirect];
  if (own == indirect) need.stages |= stage_bits[compute];
  for (int other = indirect; own != compute && other != compute; ++other) {
    if (is_source ? other > own : other < own) need.stages |= stage_bits[other];
  }
  return need;
}

// A change of layout may split the wait in two, so the source and the target may be in different barriers.
bool orders(const Work& work, Role first, Role second, VkImage image, bool merged) {
  const bool only_order = !info(first).writes;
  const Need source = need_of(first, true, only_order, merged);
  const Need target = need_of(second, false, only_order, merged);
  bool has_source = false;
  for (const BarrierCall& call : work.barriers) {
    const bool in_earlier_call = has_source;
    for (const Barrier& barrier : call) {
      if (!only_order && barrier.image != VK_NULL_HANDLE && barrier.image != image) continue;
      const auto meets = [&](VkPipelineStageFlags2 stages, VkAccessFlags2 access, const Need& need) {
        return (stages & need.stages) != 0 && (only_order || (access & need.access) != 0);
      };
      const bool here = meets(barrier.source_stages, barrier.source_access, source);
      if ((here || in_earlier_call) && meets(barrier.target_stages, barrier.target_access, target)) return true;
      has_source |= here;
    }
  }
  return false;
}

class Hazards : public Traced {
 protected:
  // Runs two steps, and returns whether the draws of the second were merged.
  bool check(Player& player, const Script& script, Role first, Role second, std::uint32_t resource) {
    trace.restart(*opened);
    player.run(script);
    EXPECT_EQ(trace.work.size(), 2U);
    const Work& work = trace.work.back();
    const bool merged = work.indirect_draws > 0 && std::ranges::none_of(script[1].draws, [](const Command& draw) {
                          return draw.has(Role::arguments);
                        });
    const TextureHandle texture = player.texture(resource);
    VkImage image = texture ? vulkan::native(*opened, texture).value().image : VK_NULL_HANDLE;
    EXPECT_TRUE(orders(work, first, second, image, merged))
        << info(first).name << ", then " << info(second).name << ", of #" << resource << ", with "
        << testing::PrintToString(work.barriers) << describe(script);
    return merged;
  }
};
FENCELINE_IN_BOTH_MODES(Hazards);

TEST_P(Hazards, EachHasABarrierWhicheverDrawBringsIt) {
  Player player(open_traced(), usual_shapes());
  Composer composer(usual_shapes(), 1, 2);
  std::vector<Lead> leads{{}, {1}, {39, Filler::alike}, {39, Filler::varied}, {39, Filler::unmergeable}};
  leads.insert(leads.end(), {{299, Filler::varied}, {299, Filler::unmergeable}});
  std::size_t merged = 0;
  for (const RoleInfo& first : all_roles()) {
    for (const RoleInfo& second : all_roles()) {
      const std::vector<std::uint32_t> resources = composer.resources_for(first.role, second.role);
      if (resources.empty() || !(first.writes || second.writes)) continue;
      if (first.actor == Actor::copy || second.actor == Actor::copy) continue;
      const bool draws = first.actor == Actor::draw || second.actor == Actor::draw;
      for (const Lead& lead : std::span(leads).first(draws ? leads.size() : 1)) {
        if (lead.draws > 100 && !composer.one_in(size_for_run(4, 1))) continue;
        const std::uint32_t resource = resources[composer.below(resources.size())];
        ASSERT_TRUE(composer.add_chain(resource, {first.role, second.role}, 0, lead));
        merged += check(player, composer.take(), first.role, second.role, resource) ? 1 : 0;
        ASSERT_FALSE(HasFailure());
      }
    }
  }
  EXPECT_EQ(merged > 50, GetParam() == Mode::fast) << merged << " passes were merged";
}

}  // namespace
}  // namespace fenceline::test::ordering
