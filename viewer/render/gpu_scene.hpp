#pragma once

#include <fenceline/render.hpp>
#include <glm/mat3x4.hpp>
#include <span>

#include "render/pipelines.hpp"
#include "scene/progress.hpp"

namespace viewer {

/// A scene's resources, and the draws that show it. Dropping it is safe while frames that use it are in flight.
class GpuScene {
 public:
  /// Decodes and uploads on every core, and returns once the GPU has it all. It is meant for a loader's thread.
  GpuScene(fenceline::Device& device, Pipelines& pipelines, Scene scene, Progress& progress);

  /// The bindings of group 0 that follow the view.
  [[nodiscard]] fenceline::Binding instances() const { return fenceline::storage(buffers_.back().buffer); }
  void draw_shadows(fenceline::RenderPass& pass, fenceline::GroupHandle view) const;
  void draw_opaque(fenceline::RenderPass& pass, fenceline::GroupHandle view, fenceline::GroupHandle shadow) const;
  /// From back to front.
  void draw_blended(fenceline::RenderPass& pass, fenceline::GroupHandle view, fenceline::GroupHandle shadow,
                    glm::vec3 eye);

  /// Replaces the next `count` meshes and textures with copies, and drops the old ones while they are in flight.
  void churn(fenceline::Commands& commands, std::uint32_t count);

  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] std::uint64_t triangles() const { return triangles_; }
  /// What its buffers and its textures with their mips would take if they were tightly packed.
  [[nodiscard]] std::uint64_t asset_bytes() const;
  [[nodiscard]] std::uint64_t replaced_resources() const { return replaced_; }

 private:
  /// As in shaders/material.glsl.
  struct MaterialConstants {
    glm::vec4 base_color;
    glm::vec4 emissive;
    glm::vec4 surface;
    std::uint32_t flags = 0;
    std::uint32_t padding = 0;
    std::array<glm::mat3x2, map_kinds> uv_transforms{};
  };
  struct GpuMaterial {
    MaterialConstants constants;
    std::uint32_t maps = 0;
  };
  /// Materials with the same textures and samplers share one.
  struct MapGroup {
    std::array<Map, map_kinds> maps;
    fenceline::Group group;
  };
  struct GpuBuffer {
    std::string name;
    fenceline::Usage usage{};
    std::uint64_t size = 0;
    fenceline::Buffer buffer{};
  };
  struct GpuTexture {
    std::string name;
    fenceline::TextureShape shape{};
    fenceline::Texture texture{};
    std::vector<std::uint32_t> groups{};  ///< those that name it
  };
  /// One draw: a primitive, with a run of instances.
  struct Batch {
    fenceline::PipelineHandle pipeline;
    fenceline::PipelineHandle shadow_pipeline;  ///< null if it casts none
    std::uint32_t material = 0;
    std::uint32_t vertices = 0;
    std::optional<std::uint32_t> indices;
    std::uint32_t count = 0;
    std::uint32_t first_instance = 0;
    std::uint32_t instances = 0;
    glm::vec3 center{};  ///< only if it is blended
  };

  std::vector<glm::mat3x4> make_batches(Pipelines& pipelines, Scene& scene);
  void add_batches(Pipelines& pipelines, const Scene& scene, const Primitive& primitive, std::span<const Instance> run,
                   std::uint32_t first_instance);
  void upload(Scene& scene, std::span<const glm::mat3x4> transforms, Progress& progress);
  void make_materials(const Scene& scene);
  void make_group(MapGroup& group);
  [[nodiscard]] fenceline::Draw draw_of(const Batch& batch, fenceline::GroupHandle view,
                                        fenceline::GroupHandle shadow) const;
  void replace(fenceline::CopyPass& pass, GpuBuffer& buffer);
  void replace(fenceline::CopyPass& pass, GpuTexture& texture);

  fenceline::Device& device_;
  Bounds bounds_;
  std::uint64_t triangles_;
  std::vector<GpuBuffer> buffers_;    ///< the vertex arrays, the index arrays, and the instances' transforms
  std::vector<GpuTexture> textures_;  ///< the images, and one white texel for the maps that a material lacks
  std::vector<MapGroup> groups_;
  std::vector<GpuMaterial> materials_;
  std::vector<Batch> opaque_;
  std::vector<Batch> blended_;
  std::optional<glm::vec3> sorted_for_;
  std::uint64_t churn_turn_ = 0;
  std::uint64_t replaced_ = 0;
};

}  // namespace viewer
