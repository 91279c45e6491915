// Frames whose passes sample what earlier ones drew.
#include <frame_shaders.hpp>

#include "plans.hpp"
#include "props.hpp"

namespace fenceline::bench::plans {
namespace {

using namespace frame_shaders;

constexpr Usage drawn_and_sampled = Usage::target | Usage::sampled;
constexpr Format hdr_format = Format::rgba16_float;

// The constants of a pass over the whole target.
struct Effect {
  std::array<float, 2> pixel;
  float strength;
  float threshold;
};

Index screen_pipeline(Plan& plan, const Shader& fragment, const ColorOutput& output) {
  return plan.add(PipelinePlan{{.vertex = screen_vert, .fragment = fragment, .color = {output}}});
}

// Its group is transient, as that of a target is in a renderer whose window can be resized.
void add_screen_pass(Plan& plan, Index pipeline, std::vector<GroupPlan::Entry> inputs, Index target, float strength,
                     float threshold = 0) {
  const Extent size = plan.textures[target].size;
  const std::span<Effect> effect = plan.keep<Effect>(
      {{{0.5F / static_cast<float>(size.width), 0.5F / static_cast<float>(size.height)}, strength, threshold}});
  plan.add_dial(effect[0].strength);
  const Batch batch{.loop = Loop::screen,
                    .pipeline = pipeline,
                    .view = plan.add(GroupPlan{std::move(inputs), true}),
                    .calls = {{no_index, {no_index, no_index}, no_index}},
                    .constants = effect};
  plan.add({.colors = {target}, .clears = false, .waits = true, .batches = {batch}});
}

void add_tone_map(Props& props, const Shader& fragment, std::vector<GroupPlan::Entry> inputs) {
  const Index picture = props.target(Format::rgba8_unorm, screen_size);
  add_screen_pass(props.plan, screen_pipeline(props.plan, fragment, {Format::rgba8_unorm}), std::move(inputs), picture,
                  1);
  props.plan.result_textures = {picture};
}

}  // namespace

void deferred(Plan& plan) {
  struct Sun {
    std::array<Matrix, 4> cascades;
    Float4 to_sun;
  };
  Props props(plan);
  const Index view = props.camera();
  const Stock stock = props.stock({.material_blocks = true});
  const Index filling = plan.add(PipelinePlan{{.vertex = mesh_vert,
                                               .fragment = gbuffer_frag,
                                               .streams = stock.streams,
                                               .cull = Cull::back,
                                               .color = {{Format::rgba8_unorm}, {hdr_format}, {Format::rgba8_unorm}},
                                               .depth = {Format::depth32_float}}});
  PassPlan gbuffer{.depth = props.target(Format::depth32_float, screen_size, drawn_and_sampled),
                   .batches = props.batches(props.scatter(1'000, 0.05F), stock, {&filling, 1}, view)};
  std::vector<GroupPlan::Entry> inputs;
  for (const ColorOutput& output : plan.pipelines[filling].render.color) {
    gbuffer.colors.push_back(props.target(output.format, screen_size, drawn_and_sampled));
    inputs.push_back({Role::color_target, gbuffer.colors.back()});
  }
  inputs.push_back({Role::depth_target, gbuffer.depth});

  Batch casters = gbuffer.batches[0];
  casters.pipeline = plan.add(PipelinePlan{{.vertex = caster_vert,
                                            .streams = {{stock.streams[0].stride, {{Format::rgb32_float, 0}}}},
                                            .cull = Cull::back,
                                            .depth = {Format::depth32_float}}});
  for (PlannedCall& call : casters.calls) call.group = no_index;
  const std::span<Sun> sun = plan.keep<Sun>({{.to_sun = {0.28F, 0.19F, -0.94F, 0}}});
  float scale = 5.6F;
  for (Matrix& cascade : sun[0].cascades) {
    cascade = {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0.3F * scale, 0.2F * scale, 1, 0}, {0, 0, 0, 1}}};
    scale /= 2;
    casters.view = props.camera(cascade);
    inputs.push_back({Role::shadow_map, props.target(Format::depth32_float, {1024, 1024}, drawn_and_sampled)});
    plan.add({.depth = inputs.back().resource, .batches = {casters}});
  }
  plan.add(std::move(gbuffer));

  inputs.push_back({Role::block, plan.add(BufferPlan{{.usage = Usage::uniform, .data = sun}, true})});
  const Index lit = props.target(hdr_format, screen_size, drawn_and_sampled);
  add_screen_pass(plan, screen_pipeline(plan, sunlight_frag, {hdr_format}), inputs, lit, 2, 0.01F);
  add_tone_map(props, tone_map_frag, {{Role::color_target, lit}});
}

void bloom(Plan& plan) {
  constexpr std::uint32_t halvings = 6;
  Props props(plan);
  const Index view = props.camera();
  const Stock stock = props.stock({.meshes = 20, .materials = 20});
  const Index shading = plan.add(PipelinePlan{{.vertex = mesh_vert,
                                               .fragment = surface_frag,
                                               .streams = stock.streams,
                                               .cull = Cull::back,
                                               .color = {{hdr_format}},
                                               .depth = {Format::depth32_float}}});
  std::vector<Index> levels;
  for (std::uint32_t level = 0; level <= halvings; ++level)
    levels.push_back(props.target(hdr_format, mip_size(screen_size, level), drawn_and_sampled));
  plan.add({.colors = {levels[0]},
            .depth = props.target(Format::depth32_float, screen_size),
            .batches = props.batches(props.scatter(100, 0.1F), stock, {&shading, 1}, view)});

  const Index down = screen_pipeline(plan, blur_frag, {hdr_format});
  const Index up = screen_pipeline(plan, blur_frag, {hdr_format, additive_blend});
  for (std::uint32_t level = 1; level <= halvings; ++level)
    add_screen_pass(plan, down, {{Role::color_target, levels[level - 1]}}, levels[level], 0.8F, level == 1 ? 0.1F : 0);
  for (std::uint32_t level = halvings; level > 1; --level)
    add_screen_pass(plan, up, {{Role::color_target, levels[level]}}, levels[level - 1], 0.7F);
  add_tone_map(props, tone_map_bloom_frag, {{Role::color_target, levels[0]}, {Role::color_target, levels[1]}});
}

}  // namespace fenceline::bench::plans
