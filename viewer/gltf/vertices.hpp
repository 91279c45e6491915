#pragma once

#include <map>
#include <span>

#include "gltf/compression.hpp"
#include "gltf/materials.hpp"

namespace viewer::gltf {

/// What a node does to the vertices of its mesh.
struct Pose {
  std::vector<float> morph_weights;
  const std::vector<glm::mat4>* joints = nullptr;
};

/// The accessors of one vertex array. Gathering them is quick and checks the limits; decoding may run on any thread.
class VertexSource {
 public:
  VertexSource(Document& document, const Json& primitive, const Materials::UvSets& uv_sets, const Pose& pose);

  [[nodiscard]] std::uint32_t count() const { return positions_.base->accessor.count; }
  /// `draco` is the primitive's compressed mesh, if it has one.
  void decode(const DracoMesh* draco, VertexArray& array) const;

 private:
  struct Attribute {
    Accessor accessor;
    Json draco_id;
  };
  struct Target {
    float weight = 0;
    Accessor accessor;
  };
  /// An attribute, with what morph targets add to it.
  struct Stream {
    std::optional<Attribute> base;
    std::vector<Target> targets;
  };
  class Reader;

  void skin(const Reader& reader, std::span<float> positions, std::span<float> normals,
            std::span<float> tangents) const;

  Stream positions_, normals_, tangents_, colors_;
  std::array<Stream, 2> uvs_;
  std::vector<std::pair<Attribute, Attribute>> influences_;  ///< JOINTS_n and WEIGHTS_n
  const std::vector<glm::mat4>* joints_;
};

}  // namespace viewer::gltf
