#pragma once

#include <optional>

#include "render/gpu_scene.hpp"
#include "scene/camera.hpp"

namespace viewer {

/// Records the passes that show a scene, and owns the targets between them.
class SceneRenderer {
 public:
  /// `background` is 0xRRGGBB; without it there is a sky.
  SceneRenderer(fenceline::Device& device, Pipelines& pipelines, std::optional<std::uint32_t> background);

  /// Without a scene it only clears.
  void render(fenceline::Commands& commands, fenceline::TextureHandle target, fenceline::Extent size, GpuScene* scene,
              const Camera& camera);
  /// Neither the sun nor a scene moves, so the shadow map is drawn once after each call of this.
  void invalidate_shadow() { shadow_is_drawn_ = false; }

 private:
  struct ViewUniform;

  void fit_targets(fenceline::Extent size);
  void render_shadow(fenceline::Commands& commands, const GpuScene& scene, const ViewUniform& view);

  fenceline::Device& device_;
  Pipelines& pipelines_;
  glm::vec4 background_;
  fenceline::Extent size_{};
  fenceline::Texture depth_;
  fenceline::Texture multisampled_;
  // These four exist only with Blinn-Phong shading.
  fenceline::PipelineHandle backdrop_;
  fenceline::Texture shadow_map_;
  fenceline::Group shadow_group_;
  fenceline::Buffer sun_view_;
  bool shadow_is_drawn_ = false;
};

}  // namespace viewer
