#pragma once

#include <map>

#include "gltf/document.hpp"

namespace viewer::gltf {

/// Adds materials and their images to a scene, each once and only if it is used.
class Materials {
 public:
  /// The n of TEXCOORD_n that each of Vertex::uv is to hold.
  using UvSets = std::vector<std::uint64_t>;
  struct Added {
    std::uint32_t index = 0;
    UvSets uv_sets{};
  };

  Materials(Document& document, Scene& scene) : document_(document), scene_(scene) {}

  /// The material that a value refers to, or the default one if it is absent.
  const Added& add(const Json& reference);

 private:
  Material read(const Json& json, UvSets& uv_sets);
  std::optional<Map> read_map(const Json& info, bool srgb, UvSets& uv_sets);
  std::uint32_t add_image(const Json& reference, bool srgb);

  Document& document_;
  Scene& scene_;
  std::map<std::optional<std::uint32_t>, Added> materials_;
  std::map<std::pair<std::uint32_t, bool>, std::uint32_t> images_;
};

}  // namespace viewer::gltf
