#include "scene/scene.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace viewer {

namespace {

bool is_finite(glm::vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

/// Scales a direction to `length`, ready to be cut to integers. One that has no direction gives zero.
glm::vec3 quantise(glm::vec3 direction, float length) {
  const glm::vec3 scaled = direction * (length / glm::length(direction));
  return is_finite(scaled) ? glm::clamp(scaled + 0.5F * glm::sign(scaled), -length, length) : glm::vec3(0);
}

}  // namespace

void Bounds::add(glm::vec3 point) {
  if (!is_finite(point)) return;
  low = glm::min(low, point);
  high = glm::max(high, point);
}

void Bounds::add(const Bounds& other, const glm::mat4& transform) {
  if (other.empty()) return;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 upper(corner & 1, corner & 2, corner & 4);
    add(glm::vec3(transform * glm::vec4(glm::mix(other.low, other.high, upper), 1)));
  }
}

glm::vec3 Bounds::center() const { return empty() ? glm::vec3(0) : low / 2.0F + high / 2.0F; }

float Bounds::radius() const {
  const auto radius = static_cast<float>(glm::distance(glm::dvec3(low), glm::dvec3(high)) / 2);
  return empty() || !std::isnormal(radius) ? 1 : radius;
}

void Vertex::set_normal(glm::vec3 direction) { normal = glm::i16vec4(quantise(direction, 32767), 0); }

void Vertex::set_tangent(glm::vec3 direction, float handedness) {
  tangent = glm::i8vec4(quantise(direction, 127), handedness < 0 ? -127 : 127);
}

void Vertex::set_color(glm::vec4 linear) {
  for (int channel = 0; channel < 4; ++channel) {
    const float value = linear[channel] > 0 ? std::min(linear[channel], 1.0F) : 0;  // also catches NaN
    color[channel] = static_cast<std::uint16_t>(std::lround(value * 65535));
  }
}

std::uint32_t Scene::count(const Primitive& primitive) const {
  return static_cast<std::uint32_t>(primitive.indices ? index_arrays[*primitive.indices].indices.size()
                                                      : vertex_arrays[primitive.vertices].vertices.size());
}

std::uint64_t Scene::triangles() const {
  std::uint64_t total = 0;
  for (const Mesh& mesh : meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      if (primitive.topology == fenceline::Topology::triangles) total += count(primitive) / 3 * mesh.instances.size();
    }
  }
  return total;
}

Bounds Scene::bounds() const {
  Bounds all;
  for (const Mesh& mesh : meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      const Bounds& local = vertex_arrays[primitive.vertices].bounds;
      for (const Instance& instance : mesh.instances) all.add(local, instance.transform);
    }
  }
  return all;
}

}  // namespace viewer
