// A scene on the CPU, ready to upload: posed, flattened, and free of anything that is particular to a file format.
#pragma once

#include <array>
#include <cstdint>
#include <fenceline/render/pipeline.hpp>
#include <functional>
#include <glm/ext/vector_int4_sized.hpp>
#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/mat3x2.hpp>
#include <glm/mat4x4.hpp>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace viewer {

/// A box along the axes. It starts empty.
struct Bounds {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  /// Leaves out a point that is not finite, which the GPU does not draw either.
  void add(glm::vec3 point);
  void add(const Bounds& other, const glm::mat4& transform);
  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] glm::vec3 center() const;
  /// Of a sphere around the box; never 0.
  [[nodiscard]] float radius() const;
};

struct Vertex {
  glm::vec3 position{};
  glm::i16vec4 normal{};  ///< zero asks for flat shading
  glm::i8vec4 tangent{};  ///< zero asks for one worked out from the texture coordinates
  std::array<glm::vec2, 2> uv{};
  glm::u16vec4 color{0xffff};

  void set_normal(glm::vec3 direction);
  void set_tangent(glm::vec3 direction, float handedness);
  void set_color(glm::vec4 linear);
};

/// Primitives may share one, as they may share indices.
struct VertexArray {
  std::string name;
  std::vector<Vertex> vertices;
  Bounds bounds;
};

struct IndexArray {
  std::string name;
  std::vector<std::uint32_t> indices;
};

/// Decoded on demand, so that only a few images are in memory at a time.
struct Image {
  std::string name;
  fenceline::Extent size;
  bool srgb = true;
  std::function<Blob()> decode;  ///< gives RGBA, 8 bits each, from the top left
};

/// The maps of a material, in the order of the shaders' bindings.
enum MapKind : std::uint8_t { base_color_map, normal_map, emissive_map, metal_rough_map, occlusion_map, map_kinds };

struct Map {
  std::uint32_t image = 0;
  fenceline::Sampler sampler{};
  bool mips = true;
  std::uint32_t uv_set = 0;  ///< an index into Vertex::uv
  glm::mat3x2 transform{1};
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

struct Material {
  glm::vec4 base_color{1};
  glm::vec3 emissive{0};
  float metallic = 1;
  float roughness = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5F;
  bool double_sided = false;
  bool unlit = false;
  std::array<std::optional<Map>, map_kinds> maps{};
};

struct Primitive {
  std::uint32_t vertices = 0;
  std::optional<std::uint32_t> indices{};
  fenceline::Topology topology = fenceline::Topology::triangles;  ///< triangles, lines or points
  std::uint32_t material = 0;
};

struct Instance {
  glm::mat4 transform{1};
  bool mirrored = false;  ///< its front faces are clockwise
};

struct Mesh {
  std::vector<Primitive> primitives;
  std::vector<Instance> instances;
};

struct Scene {
  std::vector<VertexArray> vertex_arrays;
  std::vector<IndexArray> index_arrays;
  std::vector<Image> images;
  std::vector<Material> materials;
  std::vector<Mesh> meshes;
  std::vector<std::string> warnings;

  /// How many indices, or else vertices, a primitive draws.
  [[nodiscard]] std::uint32_t count(const Primitive& primitive) const;
  /// With instances counted.
  [[nodiscard]] std::uint64_t triangles() const;
  [[nodiscard]] Bounds bounds() const;
};

}  // namespace viewer
