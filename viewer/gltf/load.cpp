#include "gltf/load.hpp"

#include <algorithm>

#include "gltf/nodes.hpp"
#include "gltf/primitives.hpp"

namespace viewer::gltf {

namespace {

/// Turns the nodes that are shown into meshes with instances. Each pose of a mesh becomes a mesh of its own.
class SceneBuilder {
 public:
  explicit SceneBuilder(Document& document) : document_(document) {}

  Scene build(Progress& progress) && {
    progress.begin("reading", nodes_.shown().size());
    for (const std::uint32_t node : nodes_.shown()) {
      if (document_.nodes[node]["mesh"]) add(node);
      progress.advance();
    }
    primitives_.decode(progress);
    scene_.warnings.assign(document_.warnings.begin(), document_.warnings.end());
    return std::move(scene_);
  }

 private:
  struct Posed {
    std::size_t mesh = 0;
    std::uint64_t drawn_vertices = 0;
    bool skinned = false;
  };

  void add(std::uint32_t node) {
    const Json& json = document_.nodes[node];
    const std::uint32_t index = json["mesh"].index(document_.meshes.size());
    const auto [entry, is_new] = posed_.try_emplace({index, json["skin"].dump(), json["weights"].dump()});
    if (is_new) entry->second = plan(index, json);
    const Posed& posed = entry->second;

    Mesh& mesh = scene_.meshes[posed.mesh];
    if (mesh.primitives.empty()) return;
    const std::vector<Instance> instances = nodes_.instances(node, mesh.primitives.size(), posed.skinned);
    document_.drawn_vertices.spend(json, instances.size(), posed.drawn_vertices);
    mesh.instances.insert(mesh.instances.end(), instances.begin(), instances.end());
  }

  Posed plan(std::uint32_t index, const Json& node) {
    const Json& json = document_.meshes[index];
    const std::vector<Json> primitives = json["primitives"].items();
    const auto has_joints = [](const Json& primitive) {
      return static_cast<bool>(primitive["attributes"]["JOINTS_0"]);
    };
    Posed posed{.mesh = scene_.meshes.size(), .skinned = node["skin"] && std::ranges::any_of(primitives, has_joints)};

    Pose pose{{}, posed.skinned ? &joints(node["skin"]) : nullptr};
    for (const Json& weight : (node["weights"] ? node : json)["weights"].items()) {
      pose.morph_weights.push_back(weight.number(0));
    }
    const std::string name = document_.meshes.name(index, "mesh");
    Mesh& mesh = scene_.meshes.emplace_back();
    for (const Json& primitive : primitives) {
      if (const auto planned = primitives_.plan(primitive, pose, name)) {
        mesh.primitives.push_back(planned->primitive);
        posed.drawn_vertices += planned->count;
      }
    }
    return posed;
  }

  const std::vector<glm::mat4>& joints(const Json& skin) {
    const auto [entry, is_new] = skins_.try_emplace(skin.integer());
    if (is_new) entry->second = nodes_.joint_matrices(document_.skins.find(skin));
    return entry->second;
  }

  Document& document_;
  Scene scene_;
  Nodes nodes_{document_};
  Primitives primitives_{document_, scene_};
  std::map<std::tuple<std::uint32_t, std::string, std::string>, Posed> posed_;
  std::map<std::uint64_t, std::vector<glm::mat4>> skins_;
};

}  // namespace

Scene load(const Blob& file, const std::optional<std::filesystem::path>& folder, Progress& progress,
           const Limits& limits) {
  Document document(file, folder, progress, limits);
  return SceneBuilder(document).build(progress);
}

Scene load(const std::filesystem::path& path, Progress& progress, const Limits& limits) {
  progress.sources.emplace_back(path);
  const std::uint64_t size = regular_file_size(path);
  if (size > limits.file_bytes) fail("it is larger than the limit of ", limits.file_bytes, " bytes");
  return load(read_file(path, size), path.parent_path(), progress, limits);
}

}  // namespace viewer::gltf
