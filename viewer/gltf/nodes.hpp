#pragma once

#include <vector>

#include "gltf/document.hpp"

namespace viewer::gltf {

/// The node hierarchy, flattened without recursion so that any depth will do.
class Nodes {
 public:
  explicit Nodes(Document& document);

  /// The nodes of the default scene, or else of the first.
  [[nodiscard]] const std::vector<std::uint32_t>& shown() const { return shown_; }
  /// Where a node puts its mesh: once, or as EXT_mesh_gpu_instancing says.
  [[nodiscard]] std::vector<Instance> instances(std::uint32_t node, std::size_t primitives, bool skinned) const;
  /// For each joint of a skin, what takes a vertex from its bind pose into the world.
  [[nodiscard]] std::vector<glm::mat4> joint_matrices(const Json& skin) const;

 private:
  Document& document_;
  std::vector<glm::mat4> world_;
  std::vector<std::uint32_t> shown_;
};

}  // namespace viewer::gltf
