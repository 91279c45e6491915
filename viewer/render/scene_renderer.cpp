#include "render/scene_renderer.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/color_space.hpp>

namespace viewer {

using namespace fenceline;

/// As in shaders/view.glsl.
struct SceneRenderer::ViewUniform {
  glm::mat4 clip_from_world;
  glm::mat4 shadow_from_world;
  glm::mat4 ray_from_clip;
  glm::vec4 eye;
  glm::vec4 sun;
  glm::vec4 ground;
  glm::vec4 background;
};

namespace {

constexpr std::uint32_t shadow_side = 2048;
constexpr glm::vec3 sun(-2 / 7.0F, 6 / 7.0F, 3 / 7.0F);

glm::mat4 sun_clip_from_world(const Bounds& bounds) {
  const float radius = bounds.radius();
  const glm::mat4 turn = glm::lookAtRH(glm::vec3(0), -sun, glm::vec3(0, 1, 0));
  return glm::orthoRH_ZO(-radius, radius, -radius, radius, -radius, radius) * glm::translate(turn, -bounds.center());
}

/// From clip space to texture coordinates and depth.
const glm::mat4 texture_from_clip = glm::scale(glm::translate(glm::mat4(1), {0.5, 0.5, 0}), {0.5, -0.5, 1});

glm::vec3 linear_color(std::uint32_t rgb) {
  return glm::convertSRGBToLinear(glm::vec3(rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff) / 255.0F);
}

}  // namespace

SceneRenderer::SceneRenderer(Device& device, Pipelines& pipelines, std::optional<std::uint32_t> background)
    : device_(device),
      pipelines_(pipelines),
      background_(linear_color(background.value_or(0x272d3b)), background ? 1 : 0) {
  if (pipelines.shading == Shading::unlit) return;
  backdrop_ = pipelines.backdrop();
  shadow_map_ = check(device.create_texture({.name = "shadow map",
                                             .usage = Usage::target | Usage::sampled,
                                             .format = shadow_format,
                                             .size = {shadow_side, shadow_side}}));
  const Sampler sampler{.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .compare = Compare::less_equal};
  shadow_group_ = check(device.create_group({.name = "shadow map", .bindings = {sampled(shadow_map_, sampler)}}));
}

void SceneRenderer::fit_targets(Extent size) {
  if (size == size_) return;
  const auto remake = [&](Texture& texture, std::string_view name, Format format) {
    texture.reset();  // first, so that under a memory limit the engine can reclaim it
    texture = check(device_.create_texture(
        {.name = name, .usage = Usage::target, .format = format, .size = size, .samples = pipelines_.samples}));
  };
  remake(depth_, "depth", depth_format);
  if (pipelines_.samples > 1) remake(multisampled_, "multisampled colour", pipelines_.format);
  size_ = size;
}

void SceneRenderer::render_shadow(Commands& commands, const GpuScene& scene, const ViewUniform& view) {
  ViewUniform from_sun = view;
  from_sun.clip_from_world = sun_clip_from_world(scene.bounds());
  sun_view_ = check(device_.create_buffer({.name = "sun's view", .usage = Usage::uniform, .data = from_sun}));
  const GroupHandle group = commands.transient_group({uniform(sun_view_), scene.instances()});
  commands.render({.name = "shadow", .depth = {.target = shadow_map_, .clear = 1}},
                  [&](RenderPass& pass) { scene.draw_shadows(pass, group); });
  shadow_is_drawn_ = true;
}

void SceneRenderer::render(Commands& commands, TextureHandle target, Extent size, GpuScene* scene,
                           const Camera& camera) {
  const Color clear{background_.r, background_.g, background_.b};
  if (scene == nullptr) {
    commands.render({.name = "scene", .color = {{.target = target, .clear = clear}}});
    return;
  }
  fit_targets(size);
  const Bounds& bounds = scene->bounds();
  const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
  const ViewUniform view{
      .clip_from_world = camera.clip_from_world(aspect),
      .shadow_from_world = texture_from_clip * sun_clip_from_world(bounds),
      .ray_from_clip = glm::mat4(camera.ray_from_clip(aspect)),
      .eye = {camera.eye(), 2 * bounds.radius() / shadow_side},
      .sun = {sun, 0},
      .ground = {bounds.center().x, bounds.empty() ? 0 : bounds.low.y, bounds.center().z, bounds.radius()},
      .background = background_};
  if (shadow_map_ && !shadow_is_drawn_) render_shadow(commands, *scene, view);

  const GroupHandle group =
      commands.transient_group({uniform(commands.transient_buffer(Usage::uniform, view)), scene->instances()});
  const ColorTarget color =
      multisampled_ ? ColorTarget{.target = multisampled_, .clear = clear, .resolve = target, .store = false}
                    : ColorTarget{.target = target, .clear = clear};
  commands.render({.name = "scene", .color = {color}, .depth = {.target = depth_, .clear = 0, .store = false}},
                  [&](RenderPass& pass) {
                    scene->draw_opaque(pass, group, shadow_group_);
                    if (backdrop_) pass.draw({.pipeline = backdrop_, .groups = {group, shadow_group_}, .count = 3});
                    scene->draw_blended(pass, group, shadow_group_, camera.eye());
                  });
}

}  // namespace viewer
