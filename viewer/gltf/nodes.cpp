#include "gltf/nodes.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "gltf/accessor.hpp"

namespace viewer::gltf {

namespace {

constexpr std::uint32_t no_parent = UINT32_MAX;

glm::mat4 compose(glm::vec3 translation, glm::vec4 rotation, glm::vec3 scale) {
  const glm::mat3 turn(glm::normalize(glm::quat::wxyz(rotation.w, rotation.x, rotation.y, rotation.z)));
  return {glm::vec4(turn[0] * scale.x, 0), glm::vec4(turn[1] * scale.y, 0), glm::vec4(turn[2] * scale.z, 0),
          glm::vec4(translation, 1)};
}

glm::mat4 local_transform(const Json& node) {
  if (const Json matrix = node["matrix"]) return matrix.numbers(glm::mat4(1));
  return compose(node["translation"].numbers(glm::vec3(0)), node["rotation"].numbers(glm::vec4(0, 0, 0, 1)),
                 node["scale"].numbers(glm::vec3(1)));
}

bool mirrors(const glm::mat4& transform) { return glm::determinant(glm::dmat3(transform)) < 0; }

}  // namespace

Nodes::Nodes(Document& document) : document_(document), world_(document.nodes.size()) {
  const Table& nodes = document.nodes;
  std::vector<std::uint32_t> parent(nodes.size(), no_parent);
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    for (const Json& reference : nodes[node]["children"].items()) {
      const std::uint32_t child = reference.index(nodes.size());
      if (parent[child] != no_parent) {
        nodes[child].reject("is listed as a child twice, but nodes must form trees, with no sharing and no cycle");
      }
      parent[child] = node;
    }
  }

  std::vector<bool> is_shown(nodes.size());
  if (const Json chosen = document.root["scene"]; !document.scenes.empty()) {
    const Json& scene = chosen ? document.scenes.find(chosen) : document.scenes[0];
    for (const Json& root : scene["nodes"].items()) is_shown[root.index(nodes.size())] = true;
  }

  // From each node, climbs to one that is placed already, and places those on the way back down.
  enum State : std::uint8_t { waiting, climbed, placed };
  std::vector<State> state(nodes.size(), waiting);
  std::vector<std::uint32_t> path;
  for (std::uint32_t start = 0; start < nodes.size(); ++start) {
    for (std::uint32_t node = start; node != no_parent && state[node] != placed; node = parent[node]) {
      if (state[node] == climbed) nodes[node].reject("is its own ancestor: the nodes form a cycle");
      state[node] = climbed;
      path.push_back(node);
    }
    for (; !path.empty(); path.pop_back()) {
      const std::uint32_t node = path.back();
      state[node] = placed;
      world_[node] = local_transform(nodes[node]);
      if (parent[node] != no_parent) {
        world_[node] = world_[parent[node]] * world_[node];
        if (is_shown[parent[node]]) is_shown[node] = true;
      }
      if (is_shown[node]) shown_.push_back(node);
    }
  }
}

std::vector<Instance> Nodes::instances(std::uint32_t node, std::size_t primitives, bool skinned) const {
  const Json& json = document_.nodes[node];
  // A skin has put its vertices in the world already, though the node still decides which faces are the front.
  const glm::mat4 world = skinned ? glm::mat4(1) : world_[node];
  const bool mirrored = mirrors(world_[node]);

  const Json attributes = json.extension("EXT_mesh_gpu_instancing")["attributes"];
  const auto members = attributes.members();
  const std::uint32_t count = members.empty() ? 1 : Accessor::describe(document_, members[0].second, 0, 16).count;
  document_.instances.spend(json, count, primitives);
  if (members.empty()) return {{world, mirrored}};

  const auto read = [&](std::string_view name, std::uint32_t width) -> std::vector<float> {
    if (!attributes[name]) return {};
    const Accessor accessor = Accessor::open(document_, attributes[name], width, width);
    if (accessor.count != count) attributes.reject("must all have the same count");
    return accessor.floats();
  };
  const std::vector<float> translations = read("TRANSLATION", 3);
  const std::vector<float> rotations = read("ROTATION", 4);
  const std::vector<float> scales = read("SCALE", 3);
  std::vector<Instance> instances(count);
  for (std::size_t index = 0; index < count; ++index) {
    const glm::mat4 local = compose(translations.empty() ? glm::vec3(0) : glm::make_vec3(&translations[index * 3]),
                                    rotations.empty() ? glm::vec4(0, 0, 0, 1) : glm::make_vec4(&rotations[index * 4]),
                                    scales.empty() ? glm::vec3(1) : glm::make_vec3(&scales[index * 3]));
    instances[index] = {world * local, mirrored != mirrors(local)};
  }
  return instances;
}

std::vector<glm::mat4> Nodes::joint_matrices(const Json& skin) const {
  std::vector<glm::mat4> matrices;
  for (const Json& joint : skin["joints"].items()) matrices.push_back(world_[joint.index(world_.size())]);
  if (const Json reference = skin["inverseBindMatrices"]) {
    const Accessor accessor = Accessor::open_leading(document_, reference, 16);
    if (accessor.count < matrices.size()) reference.reject("has fewer matrices than the skin has joints");
    document_.geometry_bytes.spend(reference, accessor.count, sizeof(glm::mat4));
    const std::vector<float> inverse_bind = accessor.floats();
    for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
      matrices[joint] *= glm::make_mat4(&inverse_bind[joint * 16]);
    }
  }
  return matrices;
}

}  // namespace viewer::gltf
