#include "gltf/vertices.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace viewer::gltf {

/// Reads attributes, plain or compressed, and holds them to one count.
class VertexSource::Reader {
 public:
  Reader(const DracoMesh* draco, const Attribute& position) : draco_(draco), count_(resolve(position).count) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Accessor open(const Attribute& attribute) const { return same_count(resolve(attribute)); }

  /// Morphed. Empty if the primitive lacks the attribute.
  [[nodiscard]] std::vector<float> read(const Stream& stream) const {
    if (!stream.base) return {};
    std::vector<float> values = open(*stream.base).floats();
    const std::size_t width = stream.base->accessor.width;
    for (const auto& [weight, target] : stream.targets) {
      const std::vector<float> offsets = same_count(target).floats();
      for (std::size_t vertex = 0; vertex < count_; ++vertex) {
        for (std::size_t axis = 0; axis < target.width; ++axis) {
          values[vertex * width + axis] += weight * offsets[vertex * target.width + axis];
        }
      }
    }
    return values;
  }

 private:
  [[nodiscard]] Accessor resolve(const Attribute& attribute) const {
    Accessor accessor = attribute.accessor;
    if (attribute.draco_id) draco_->fill(accessor, attribute.draco_id);
    return accessor;
  }
  [[nodiscard]] Accessor same_count(Accessor accessor) const {
    if (accessor.count != count_) {
      accessor.json.reject("has ", accessor.count, " elements, but its primitive has ", count_, " positions");
    }
    return accessor;
  }

  const DracoMesh* draco_;
  std::size_t count_;
};

VertexSource::VertexSource(Document& document, const Json& primitive, const Materials::UvSets& uv_sets,
                           const Pose& pose)
    : joints_(pose.joints) {
  const Json draco_ids = primitive.extension("KHR_draco_mesh_compression")["attributes"];
  const auto attribute = [&](const std::string& name, std::uint32_t fewest, std::uint32_t most) {
    std::optional<Attribute> found;
    const Json reference = primitive["attributes"][name];
    if (!reference) return found;
    if (const Json id = draco_ids[name]) {
      found = {Accessor::describe(document, reference, fewest, most), id};
    } else if (name == "POSITION") {
      found = {Accessor::open_leading(document, reference, most), {}};
    } else {
      found = {Accessor::open(document, reference, fewest, most), {}};
    }
    return found;
  };
  const std::vector<Json> targets = primitive["targets"].items();
  const auto stream = [&](const std::string& name, std::uint32_t fewest, std::uint32_t most) {
    Stream result{attribute(name, fewest, most), {}};
    for (std::size_t index = 0; result.base && index < std::min(targets.size(), pose.morph_weights.size()); ++index) {
      const Json reference = targets[index][name];
      if (!reference || pose.morph_weights[index] == 0) continue;
      const std::uint32_t width = result.base->accessor.width;
      const Accessor target = Accessor::open(document, reference, std::min(width, 3U), width);
      document.geometry_bytes.spend(reference, target.count, target.width * sizeof(float));
      result.targets.push_back({pose.morph_weights[index], target});
    }
    return result;
  };

  positions_ = stream("POSITION", 3, 3);
  document.geometry_bytes.spend(positions_.base->accessor.json, count(), sizeof(Vertex));
  normals_ = stream("NORMAL", 3, 3);
  if (normals_.base) tangents_ = stream("TANGENT", 4, 4);
  colors_ = stream("COLOR_0", 3, 4);
  for (std::size_t slot = 0; slot < uv_sets.size(); ++slot) {
    uvs_[slot] = stream("TEXCOORD_" + std::to_string(uv_sets[slot]), 2, 2);
  }
  for (int set = 0; joints_ != nullptr; ++set) {
    const std::optional<Attribute> joints = attribute("JOINTS_" + std::to_string(set), 4, 4);
    const std::optional<Attribute> weights = attribute("WEIGHTS_" + std::to_string(set), 4, 4);
    if (!joints || !weights) break;
    document.geometry_bytes.spend(weights->accessor.json, count(), 8 * sizeof(float));
    influences_.emplace_back(*joints, *weights);
  }
}

void VertexSource::skin(const Reader& reader, std::span<float> positions, std::span<float> normals,
                        std::span<float> tangents) const {
  std::vector<glm::mat4> blends(reader.count(), glm::mat4(0));
  for (const auto& [joint_attribute, weight_attribute] : influences_) {
    const std::vector<std::uint32_t> joints = reader.open(joint_attribute).integers();
    const std::vector<float> weights = reader.open(weight_attribute).floats();
    for (std::size_t index = 0; index < joints.size(); ++index) {
      if (weights[index] == 0) continue;
      if (joints[index] >= joints_->size()) {
        joint_attribute.accessor.json.reject("holds the joint ", joints[index],
                                             ", which is out of range for a skin of ", joints_->size());
      }
      blends[index / 4] += weights[index] * (*joints_)[joints[index]];
    }
  }
  const auto store = [](glm::vec3 value, float& first) { std::copy_n(glm::value_ptr(value), 3, &first); };
  for (std::size_t vertex = 0; vertex < blends.size(); ++vertex) {
    const float total_weight = blends[vertex][3][3];  // quantised weights do not quite add up to 1
    if (total_weight == 0) continue;
    const glm::mat4 blend = blends[vertex] / total_weight;
    store(blend * glm::vec4(glm::make_vec3(&positions[vertex * 3]), 1), positions[vertex * 3]);
    if (!normals.empty()) {
      store(glm::make_vec3(&normals[vertex * 3]) * glm::inverse(glm::mat3(blend)), normals[vertex * 3]);
    }
    if (!tangents.empty()) store(glm::mat3(blend) * glm::make_vec3(&tangents[vertex * 4]), tangents[vertex * 4]);
  }
}

void VertexSource::decode(const DracoMesh* draco, VertexArray& array) const {
  const Reader reader(draco, *positions_.base);
  std::vector<float> positions = reader.read(positions_);
  std::vector<float> normals = reader.read(normals_);
  std::vector<float> tangents = reader.read(tangents_);
  if (!influences_.empty()) skin(reader, positions, normals, tangents);
  const std::vector<float> colors = reader.read(colors_);
  const std::array uvs{reader.read(uvs_[0]), reader.read(uvs_[1])};

  array.vertices.reserve(reader.count());
  for (std::size_t index = 0; index < reader.count(); ++index) {
    Vertex& vertex = array.vertices.emplace_back();
    vertex.position = glm::make_vec3(&positions[index * 3]);
    array.bounds.add(vertex.position);
    if (!normals.empty()) vertex.set_normal(glm::make_vec3(&normals[index * 3]));
    if (!tangents.empty()) vertex.set_tangent(glm::make_vec3(&tangents[index * 4]), tangents[index * 4 + 3]);
    if (!colors.empty()) {
      const bool has_alpha = colors_.base->accessor.width == 4;
      vertex.set_color(has_alpha ? glm::make_vec4(&colors[index * 4])
                                 : glm::vec4(glm::make_vec3(&colors[index * 3]), 1));
    }
    for (std::size_t slot = 0; slot < uvs.size(); ++slot) {
      if (!uvs[slot].empty()) vertex.uv[slot] = glm::make_vec2(&uvs[slot][index * 2]);
    }
  }
}

}  // namespace viewer::gltf
