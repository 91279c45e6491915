#include "render/gpu_scene.hpp"

#include <algorithm>
#include <cstring>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "support/parallel.hpp"

namespace viewer {

using namespace fenceline;

namespace {

// As in shaders/material.glsl.
constexpr std::uint32_t second_uv_flag = 1 << 8, transform_flag = 1 << 16, blend_flag = 1 << 17;

Image white_texel() {
  return {"white texel", {1, 1}, false, [] {
            Blob texel(4);
            std::memset(texel.data(), 0xff, texel.size());
            return texel;
          }};
}

}  // namespace

GpuScene::GpuScene(Device& device, Pipelines& pipelines, Scene scene, Progress& progress)
    : device_(device), bounds_(scene.bounds()), triangles_(scene.triangles()) {
  scene.images.push_back(white_texel());
  upload(scene, make_batches(pipelines, scene), progress);
  make_materials(scene);
}

std::vector<glm::mat3x4> GpuScene::make_batches(Pipelines& pipelines, Scene& scene) {
  std::vector<glm::mat3x4> transforms;
  for (Mesh& mesh : scene.meshes) {
    const auto mirrored = std::ranges::stable_partition(mesh.instances, std::logical_not(), &Instance::mirrored);
    for (const std::span<const Instance> run :
         {std::span(mesh.instances.begin(), mirrored.begin()), std::span(mirrored)}) {
      if (run.empty()) continue;
      for (const Primitive& primitive : mesh.primitives) {
        add_batches(pipelines, scene, primitive, run, static_cast<std::uint32_t>(transforms.size()));
      }
      for (const Instance& instance : run) transforms.push_back(glm::transpose(glm::mat4x3(instance.transform)));
    }
  }
  if (transforms.empty()) transforms.emplace_back(1);  // group 0 needs a buffer, even for an empty scene
  return transforms;
}

void GpuScene::add_batches(Pipelines& pipelines, const Scene& scene, const Primitive& primitive,
                           std::span<const Instance> run, std::uint32_t first_instance) {
  if (scene.count(primitive) == 0) return;
  const Material& material = scene.materials[primitive.material];
  const bool casts = pipelines.shading == Shading::blinn_phong && primitive.topology == Topology::triangles;
  Batch batch{.pipeline = pipelines.color(material, primitive.topology, run[0].mirrored),
              .shadow_pipeline = casts ? pipelines.shadow(material, run[0].mirrored) : PipelineHandle(),
              .material = primitive.material,
              .vertices = primitive.vertices,
              .indices = primitive.indices,
              .count = scene.count(primitive),
              .first_instance = first_instance,
              .instances = static_cast<std::uint32_t>(run.size())};
  if (batch.indices) *batch.indices += static_cast<std::uint32_t>(scene.vertex_arrays.size());
  if (material.alpha_mode != AlphaMode::blend) {
    opaque_.push_back(batch);
    return;
  }
  // Each blended instance is sorted, and so drawn, by itself.
  batch.instances = 1;
  for (const Instance& instance : run) {
    Bounds center;  // keeps what is not finite out of the sort
    center.add(instance.transform * glm::vec4(scene.vertex_arrays[primitive.vertices].bounds.center(), 1));
    batch.center = center.center();
    blended_.push_back(batch);
    ++batch.first_instance;
  }
}

void GpuScene::upload(Scene& scene, std::span<const glm::mat3x4> transforms, Progress& progress) {
  const std::size_t images = scene.images.size();
  const std::size_t vertex_arrays = scene.vertex_arrays.size();
  textures_.resize(images);
  buffers_.resize(vertex_arrays + scene.index_arrays.size() + 1);
  std::vector<Ticket> tickets(images + buffers_.size());

  const auto upload_image = [&](std::size_t index) {
    const Image image = std::move(scene.images[index]);
    const Blob texels = image.decode();
    auto [texture, ticket] =
        check(device_.upload_texture({.name = image.name,
                                      .format = image.srgb ? Format::rgba8_srgb : Format::rgba8_unorm,
                                      .size = image.size,
                                      .mips = all_mips,
                                      .data = Bytes(texels.data(), texels.size())}));
    textures_[index] = {image.name, check(device_.shape_of(texture)), std::move(texture)};
    return ticket;
  };
  const auto upload_bytes = [&](std::size_t index, const std::string& name, Usage usage, Bytes bytes) {
    if (bytes.empty()) return Ticket();
    auto [buffer, ticket] = check(device_.upload_buffer({.name = name, .usage = usage, .data = bytes}));
    buffers_[index] = {name, usage, bytes.size(), std::move(buffer)};
    return ticket;
  };
  // Each array is moved out, so that the CPU's copy goes as soon as the GPU has one.
  const auto upload_array = [&](std::size_t index) {
    if (index < vertex_arrays) {
      const VertexArray array = std::move(scene.vertex_arrays[index]);
      return upload_bytes(index, array.name, Usage::vertex, array.vertices);
    }
    if (index + 1 == buffers_.size()) return upload_bytes(index, "instance transforms", Usage::storage, transforms);
    const IndexArray array = std::move(scene.index_arrays[index - vertex_arrays]);
    return upload_bytes(index, array.name, Usage::index, array.indices);
  };

  progress.begin("decoding and uploading", tickets.size());
  parallel_for(tickets.size(), [&](std::size_t index) {
    tickets[index] = index < images ? upload_image(index) : upload_array(index - images);
    progress.advance();
  });
  // Waiting here means that no frame will.
  for (const Ticket ticket : tickets) check(device_.wait(ticket));
}

void GpuScene::make_materials(const Scene& scene) {
  std::map<std::vector<std::uint32_t>, std::uint32_t> known_groups;
  for (const Material& material : scene.materials) {
    MaterialConstants constants{
        .base_color = material.base_color,
        .emissive = {material.emissive, material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : -1},
        .surface = {material.metallic, material.roughness, material.normal_scale, material.occlusion_strength},
        .flags = material.alpha_mode == AlphaMode::blend ? blend_flag : 0};
    MapGroup group;
    std::vector<std::uint32_t> key;
    for (std::size_t kind = 0; kind < map_kinds; ++kind) {
      const Map& map = group.maps[kind] =
          material.maps[kind].value_or(Map{static_cast<std::uint32_t>(textures_.size() - 1)});
      if (material.maps[kind]) constants.flags |= 1U << kind;
      if (map.uv_set == 1) constants.flags |= second_uv_flag << kind;
      if (map.transform != glm::mat3x2(1)) constants.flags |= transform_flag;
      constants.uv_transforms[kind] = map.transform;
      const auto code = [](auto value) { return static_cast<std::uint32_t>(value); };
      const Sampler& sampler = map.sampler;
      key.insert(key.end(), {map.image, map.mips, code(sampler.magnify), code(sampler.minify), code(sampler.mip),
                             code(sampler.wrap_u), code(sampler.wrap_v), sampler.anisotropy});
    }
    const auto [entry, is_new] = known_groups.try_emplace(std::move(key), static_cast<std::uint32_t>(groups_.size()));
    if (is_new) {
      for (const Map& map : group.maps) {
        std::vector<std::uint32_t>& users = textures_[map.image].groups;
        if (users.empty() || users.back() != entry->second) users.push_back(entry->second);
      }
      make_group(groups_.emplace_back(std::move(group)));
    }
    materials_.push_back({constants, entry->second});
  }
}

void GpuScene::make_group(MapGroup& group) {
  std::array<Binding, map_kinds> bindings;
  std::ranges::transform(group.maps, bindings.begin(), [&](const Map& map) {
    return sampled(textures_[map.image].texture, map.sampler, {0, map.mips ? all_mips : 1});
  });
  group.group = check(device_.create_group({.name = "material maps", .bindings = bindings}));
}

std::uint64_t GpuScene::asset_bytes() const {
  std::uint64_t bytes = 0;
  for (const GpuBuffer& buffer : buffers_) bytes += buffer.size;
  for (const GpuTexture& texture : textures_) bytes += packed_bytes(texture.shape);
  return bytes;
}

Draw GpuScene::draw_of(const Batch& batch, GroupHandle view, GroupHandle shadow) const {
  const GpuMaterial& material = materials_[batch.material];
  return {.pipeline = batch.pipeline,
          .groups = {view, groups_[material.maps].group, shadow},
          .vertices = buffers_[batch.vertices].buffer,
          .indices = batch.indices ? buffers_[*batch.indices].buffer.handle() : BufferHandle(),
          .constants = material.constants,
          .count = batch.count,
          .instances = batch.instances,
          .first_instance = batch.first_instance};
}

void GpuScene::draw_shadows(RenderPass& pass, GroupHandle view) const {
  pass.draw_list([&](DrawList& list) {
    for (const std::vector<Batch>* batches : {&opaque_, &blended_}) {
      for (const Batch& batch : *batches) {
        Draw draw = draw_of(batch, view, {});
        draw.pipeline = batch.shadow_pipeline;
        if (draw.pipeline) list.add(draw);
      }
    }
  });
}

void GpuScene::draw_opaque(RenderPass& pass, GroupHandle view, GroupHandle shadow) const {
  pass.draw_list([&](DrawList& list) {
    for (const Batch& batch : opaque_) list.add(draw_of(batch, view, shadow));
  });
}

void GpuScene::draw_blended(RenderPass& pass, GroupHandle view, GroupHandle shadow, glm::vec3 eye) {
  if (sorted_for_ != eye) {
    std::ranges::stable_sort(blended_, std::greater(),
                             [&](const Batch& batch) { return glm::distance(batch.center, eye); });
    sorted_for_ = eye;
  }
  for (const Batch& batch : blended_) pass.draw(draw_of(batch, view, shadow));
}

}  // namespace viewer
