// The two extensions that compress geometry.
#pragma once

#include <memory>

#include "gltf/accessor.hpp"

namespace draco {
class Mesh;
}

namespace viewer::gltf {

/// Decodes a buffer view, given its EXT_meshopt_compression object.
Blob decode_meshopt(const Json& meshopt, const Blob& compressed);

/// A primitive's KHR_draco_mesh_compression, decoded.
class DracoMesh {
 public:
  DracoMesh(const Json& extension, const Blob& compressed);

  /// Gives an accessor the count and bytes of the attribute whose Draco identifier is `id`.
  void fill(Accessor& accessor, const Json& id) const;
  /// As a list of triangles.
  [[nodiscard]] std::vector<std::uint32_t> indices() const;

 private:
  std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace viewer::gltf
