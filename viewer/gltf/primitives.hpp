#pragma once

#include <map>
#include <tuple>

#include "gltf/vertices.hpp"

namespace viewer::gltf {

/// Adds primitives to a scene in two steps, so that a file past a limit is refused before any is decoded.
/// Those that name the same accessors share their arrays.
class Primitives {
 public:
  Primitives(Document& document, Scene& scene) : document_(document), scene_(scene), materials_(document, scene) {}

  struct Planned {
    Primitive primitive;
    std::uint64_t count = 0;  ///< of the vertices that it will draw
  };
  /// Checks a primitive, and reserves its arrays. One without positions gives nothing.
  std::optional<Planned> plan(const Json& json, const Pose& pose, const std::string& name);

  /// Fills the arrays, on every core.
  void decode(Progress& progress);

 private:
  /// The values are glTF's.
  enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };
  struct VertexJob {
    VertexSource source;
    Json draco;
    Blob compressed;
    std::uint32_t draco_indices = 0;
  };
  struct IndexJob {
    std::uint32_t array = 0;
    Mode mode{};
    std::optional<Accessor> accessor;  ///< without one, the vertices are used in order
    std::uint32_t count = 0;
  };

  std::uint32_t plan_vertices(const Json& json, const Materials::UvSets& uv_sets, const Pose& pose,
                              const std::string& name);
  std::uint32_t reserve_indices(const Json& json, std::uint64_t count, const std::string& name);
  static std::vector<std::uint32_t> decode_indices(const IndexJob& job);
  void check_index_ranges() const;

  Document& document_;
  Scene& scene_;
  Materials materials_;
  std::vector<VertexJob> vertex_jobs_;  ///< one for each of the scene's vertex arrays
  std::vector<IndexJob> index_jobs_;
  std::map<std::tuple<std::string, Materials::UvSets, std::vector<float>, const void*>, std::uint32_t> known_vertices_;
  std::map<std::tuple<std::string, Mode, std::uint32_t>, std::uint32_t> known_indices_;
  std::vector<std::pair<Json, Primitive>> indexed_;
};

}  // namespace viewer::gltf
