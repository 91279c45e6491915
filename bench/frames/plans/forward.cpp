// Frames that draw objects straight to their targets.
#include <cmath>
#include <frame_shaders.hpp>

#include "plans.hpp"
#include "props.hpp"

namespace fenceline::bench::plans {
namespace {

using namespace frame_shaders;

// A few pixels of the small target, which leaves the GPU little to do.
constexpr float small_radius = 0.025F;

// A camera, a stock, and eight pipelines to draw it with.
struct Forward : Props {
  Forward(Plan& filled, const StockDesc& desc, const Shader& vertex = mesh_vert, const Shader& fragment = surface_frag)
      : Props(filled),
        view(camera()),
        things(stock(desc)),
        sorted(pipelines(
            {.vertex = vertex, .fragment = fragment, .streams = things.streams, .color = {{Format::rgba8_unorm}}})) {}

  // A pass with targets of its own, whose colours are checked.
  PassPlan pass(std::span<const Object> objects, Extent size = small_size, Usage usage = Usage::target) {
    plan.result_textures.push_back(target(Format::rgba8_unorm, size, usage));
    return {.colors = {plan.result_textures.back()},
            .depth = target(Format::depth32_float, size, usage),
            .batches = batches(objects, things, sorted, view)};
  }

  Index view;
  Stock things;
  std::vector<Index> sorted;
};

void small_draws(Plan& plan, const StockDesc& desc) {
  Forward scene(plan, desc, mesh_vert, desc.material_blocks ? surface_material_block_frag : surface_frag);
  plan.add(scene.pass(scene.scatter(5'000, small_radius)));
}

// Quads that cover the screen about a dozen times. They come from back to front, so that every pixel is shaded.
void layers(Plan& plan, std::uint32_t count) {
  Forward scene(plan, {.meshes = std::min(count, 500U), .form = Form::quad, .materials = std::min(count, 200U)},
                mesh_vert, three_lights_frag);
  const float half = 0.97F * std::sqrt(12 / static_cast<float>(count));
  const std::span<Object> objects = scene.scatter(count, half);
  float depth = 0.9F;
  for (Object& object : objects) {
    depth -= 0.8F / static_cast<float>(count);
    const Float4 centre{scene.between(half - 1, 1 - half), scene.between(half - 1, 1 - half), depth, 1};
    object.model = {{{half, 0, 0, 0}, {0, half, 0, 0}, {0, 0, half, 0}, centre}};
  }
  plan.add(scene.pass(objects, screen_size));
}

}  // namespace

void one_stream(Plan& plan) { small_draws(plan, {}); }
void material_block(Plan& plan) { small_draws(plan, {.material_blocks = true}); }
void two_streams(Plan& plan) { small_draws(plan, {.two_streams = true}); }
void gltf(Plan& plan) { small_draws(plan, {.two_streams = true, .material_blocks = true}); }
void pixel_bound(Plan& plan) { layers(plan, 12); }
void pixel_bound_many(Plan& plan) { layers(plan, 2'000); }

void per_draw_uniforms(Plan& plan) {
  struct Extras {
    Float4 shift;
    Float4 uv_transform;
    Float4 shade;
    Float4 glow;
  };
  Forward scene(plan, {}, mesh_draw_block_vert, surface_draw_block_frag);
  PassPlan pass = scene.pass(scene.scatter(5'000, small_radius));
  for (Batch& batch : pass.batches) {
    const std::span<Extras> blocks = plan.keep(std::vector<Extras>(batch.calls.size()));
    for (Extras& block : blocks) {
      block = {{scene.between(-1, 1), scene.between(-1, 1)}, {1, 1, scene.between(0, 1)}, {1, scene.between(0, 1), 1}};
      plan.add_dial(block.glow[2]);
    }
    batch.loop = Loop::draw_blocks;
    batch.blocks = blocks;
  }
  plan.add(std::move(pass));
}

void scissors(Plan& plan) {
  Forward scene(plan, {});
  const std::span<const Object> objects = scene.scatter(1'000, small_radius);
  PassPlan pass = scene.pass(objects);
  auto object = objects.begin();
  for (Batch& batch : pass.batches) {
    batch.loop = Loop::scissors;
    while (batch.scissors.size() < batch.calls.size()) {
      // It cuts through the object, so that any other gives another picture.
      const Float4& centre = (object++)->model[3];
      batch.scissors.push_back({static_cast<std::int32_t>((1 + centre[0]) * small_size.width / 2) - 7,
                                static_cast<std::int32_t>((1 - centre[1]) * small_size.height / 2) - 7, 8, 9});
    }
  }
  plan.add(std::move(pass));
}

void passes(Plan& plan) {
  Forward scene(plan, {});
  while (plan.passes.size() < 32)
    plan.add(scene.pass(scene.scatter(30, small_radius), small_size, Usage::target | Usage::sampled));
}

void vertex_bound(Plan& plan) {
  Forward scene(plan, {.meshes = 10, .form = Form::fine_sphere, .materials = 100});
  plan.add(scene.pass(scene.scatter(100, 2 * small_radius)));
}

void foliage(Plan& plan) {
  constexpr std::uint32_t plants = 50;  // in each patch
  Forward scene(plan, {.meshes = 8, .materials = 8}, mesh_instanced_vert);
  for (PipelinePlan& pipeline : plan.pipelines)
    pipeline.render.streams = {scene.things.streams[0], {sizeof(Float4), {{Format::rgba32_float, 0}}, true}};
  PassPlan pass = scene.pass(scene.scatter(400, 0.1F));
  for (Batch& batch : pass.batches) {
    for (PlannedCall& patch : batch.calls) {
      const std::span<Float4> places = plan.keep(std::vector<Float4>(plants));
      for (Float4& place : places)
        place = {scene.between(-1, 1), scene.between(-1, 1), scene.between(-1, 1), scene.between(0.1F, 0.2F)};
      patch.streams[1] = plan.add(BufferPlan{{.usage = Usage::vertex, .data = places}});
      patch.instances = plants;
    }
  }
  plan.add(std::move(pass));
}

void threads(Plan& plan) {
  Forward scene(plan, {});
  plan.threaded = true;
  plan.add(scene.pass(scene.scatter(5'000, small_radius / 2)));
  while (plan.passes.size() < 4) {
    plan.add(
        {.colors = plan.passes[0].colors,
         .depth = plan.passes[0].depth,
         .clears = false,
         .waits = true,
         .batches = scene.batches(scene.scatter(5'000, small_radius / 2), scene.things, scene.sorted, scene.view)});
  }
}

}  // namespace fenceline::bench::plans
