#include "gltf/primitives.hpp"

#include <algorithm>
#include <numeric>

#include "support/parallel.hpp"

namespace viewer::gltf {

using fenceline::Topology;

std::uint32_t Primitives::plan_vertices(const Json& json, const Materials::UvSets& uv_sets, const Pose& pose,
                                        const std::string& name) {
  const Json draco = json.extension("KHR_draco_mesh_compression");
  const std::string accessors = json["attributes"].dump() + json["targets"].dump() + draco.dump();
  const auto [entry, is_new] = known_vertices_.try_emplace({accessors, uv_sets, pose.morph_weights, pose.joints},
                                                           static_cast<std::uint32_t>(vertex_jobs_.size()));
  if (!is_new) return entry->second;

  VertexJob job{VertexSource(document_, json, uv_sets, pose), draco, {}};
  if (draco) {
    job.compressed = document_.view(draco["bufferView"]);
    job.draco_indices = reserve_indices(json, job.source.count(), name);
  }
  vertex_jobs_.push_back(std::move(job));
  scene_.vertex_arrays.push_back({name + " vertices", {}, {}});
  return entry->second;
}

std::uint32_t Primitives::reserve_indices(const Json& json, std::uint64_t count, const std::string& name) {
  document_.geometry_bytes.spend(json, count, sizeof(std::uint32_t));
  scene_.index_arrays.push_back({name + " indices", {}});
  return static_cast<std::uint32_t>(scene_.index_arrays.size() - 1);
}

std::optional<Primitives::Planned> Primitives::plan(const Json& json, const Pose& pose, const std::string& name) {
  if (!json["attributes"]["POSITION"]) return {};
  if (json["mode"].integer(0) > 6) json["mode"].reject("must be from 0 to 6");
  const auto mode = static_cast<Mode>(json["mode"].integer(4));
  const Materials::Added& material = materials_.add(json["material"]);
  Primitive primitive{.vertices = plan_vertices(json, material.uv_sets, pose, name), .material = material.index};
  const VertexJob& vertices = vertex_jobs_[primitive.vertices];
  const Json indices = json["indices"];
  const std::uint32_t given = indices ? Accessor::describe(document_, indices, 1, 1).count : vertices.source.count();
  std::uint64_t count = given;

  if (vertices.draco) {
    primitive.indices = vertices.draco_indices;
  } else {
    primitive.topology = mode == Mode::points     ? Topology::points
                         : mode < Mode::triangles ? Topology::lines
                                                  : Topology::triangles;
    // Strips, fans and loops become lists: Metal has no fans or loops, and lists need fewer pipelines.
    const bool is_list = mode == Mode::points || mode == Mode::lines || mode == Mode::triangles;
    if (!is_list) count *= primitive.topology == Topology::lines ? 2 : 3;
    if (indices || !is_list) {
      const auto [entry, is_new] = known_indices_.try_emplace({indices.dump(), mode, given});
      if (is_new) {
        entry->second = reserve_indices(json, count, name);
        index_jobs_.push_back({entry->second, mode, {}, given});
        if (indices) index_jobs_.back().accessor = Accessor::open_leading(document_, indices, 1);
      }
      primitive.indices = entry->second;
    }
  }
  if (primitive.indices) indexed_.emplace_back(json, primitive);
  return Planned{primitive, count};
}

std::vector<std::uint32_t> Primitives::decode_indices(const IndexJob& job) {
  std::vector<std::uint32_t> given = job.accessor ? job.accessor->integers() : std::vector<std::uint32_t>(job.count);
  if (!job.accessor) std::iota(given.begin(), given.end(), 0U);

  std::vector<std::uint32_t> list;
  switch (job.mode) {
    case Mode::line_loop:
      if (given.size() > 1) given.push_back(given.front());
      [[fallthrough]];
    case Mode::line_strip:
      for (std::size_t i = 1; i < given.size(); ++i) list.insert(list.end(), {given[i - 1], given[i]});
      return list;
    case Mode::triangle_strip:
      for (std::size_t i = 0; i + 2 < given.size(); ++i) {
        list.insert(list.end(), {given[i], given[i + 1 + i % 2], given[i + 2 - i % 2]});
      }
      return list;
    case Mode::triangle_fan:
      for (std::size_t i = 2; i < given.size(); ++i) list.insert(list.end(), {given[i - 1], given[i], given[0]});
      return list;
    default: return given;
  }
}

void Primitives::decode(Progress& progress) {
  progress.begin("decoding meshes", vertex_jobs_.size() + index_jobs_.size());
  parallel_for(vertex_jobs_.size() + index_jobs_.size(), [&](std::size_t index) {
    if (index < vertex_jobs_.size()) {
      const VertexJob& job = vertex_jobs_[index];
      std::optional<DracoMesh> draco;
      if (job.draco)
        scene_.index_arrays[job.draco_indices].indices = draco.emplace(job.draco, job.compressed).indices();
      job.source.decode(draco ? &*draco : nullptr, scene_.vertex_arrays[index]);
    } else {
      const IndexJob& job = index_jobs_[index - vertex_jobs_.size()];
      scene_.index_arrays[job.array].indices = decode_indices(job);
    }
    progress.advance();
  });
  check_index_ranges();
}

void Primitives::check_index_ranges() const {
  std::vector<std::uint64_t> vertices_needed;
  vertices_needed.reserve(scene_.index_arrays.size());
  for (const IndexArray& array : scene_.index_arrays) {
    vertices_needed.push_back(array.indices.empty() ? 0 : std::ranges::max(array.indices) + 1ULL);
  }
  for (const auto& [json, primitive] : indexed_) {
    const std::size_t count = scene_.vertex_arrays[primitive.vertices].vertices.size();
    if (const std::uint64_t needed = vertices_needed[*primitive.indices]; needed > count) {
      json.reject("has the index ", needed - 1, ", which is out of range for ", count, " vertices");
    }
  }
}

}  // namespace viewer::gltf
