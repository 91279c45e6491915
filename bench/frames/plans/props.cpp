#include "props.hpp"

#include <cmath>
#include <numbers>

namespace fenceline::bench {
namespace {

using Position = std::array<float, 3>;

struct Attributes {
  std::array<float, 3> normal;
  std::array<float, 2> uv;
};

struct MeshVertex {
  Position position;
  Attributes attributes;
};

struct Geometry {
  std::vector<MeshVertex> vertices;
  std::vector<std::uint32_t> indices;
};

struct Camera {
  Matrix view_projection;
  Position eye;
  float ambient;
};

struct MaterialBlock {
  Float4 base_color;
  Float4 emission;
};

// It has 2 * (rings - 1) * segments triangles.
Geometry sphere(std::uint32_t rings, std::uint32_t segments, float width) {
  Geometry made;
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    for (std::uint32_t segment = 0; segment <= segments; ++segment) {
      const float u = static_cast<float>(segment) / static_cast<float>(segments);
      const float v = static_cast<float>(ring) / static_cast<float>(rings);
      const float around = 2 * std::numbers::pi_v<float> * u;
      const float down = std::numbers::pi_v<float> * v;
      const Position normal{std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around)};
      const auto here = static_cast<std::uint32_t>(made.vertices.size());
      const std::uint32_t below = here + segments + 1;
      made.vertices.push_back({{width * normal[0], normal[1], normal[2]}, {normal, {u, v}}});
      if (ring == rings || segment == segments) continue;
      if (ring + 1 < rings) made.indices.insert(made.indices.end(), {here, below, below + 1});
      if (ring > 0) made.indices.insert(made.indices.end(), {here, below + 1, here + 1});
    }
  }
  return made;
}

Geometry quad(float repeats) {
  const auto corner = [&](float u, float v) {
    return MeshVertex{{2 * u - 1, 1 - 2 * v, 0}, {{0, 0, -1}, {u * repeats, v * repeats}}};
  };
  return {{corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0)}, {0, 1, 2, 0, 2, 3}};
}

}  // namespace

Index Props::texture() {
  constexpr std::uint32_t side = 64;
  const std::uint32_t base = (random_() & 0x3f3f3f) + 0xff404040;
  std::vector<std::uint32_t> texels(side * side);
  // A slope in red and one in green, so that a picture on its side or its head differs.
  for (std::uint32_t texel = 0; texel < texels.size(); ++texel)
    texels[texel] = base + 2 * (texel % side) + (2 * (texel / side) << 8);
  return plan.add(
      TextureDesc{.format = Format::rgba8_unorm, .size = {side, side}, .data = plan.keep(std::move(texels))});
}

Index Props::camera(const Matrix& view_projection) {
  const std::span<Camera> block = plan.keep<Camera>({{view_projection, {0, 0, -2}, 0.2F}});
  plan.add_dial(block[0].ambient);
  const Index uniforms = plan.add(BufferPlan{{.usage = Usage::uniform, .data = block}, true});
  return plan.add(GroupPlan{{{Role::block, uniforms}}, true});
}

PlannedCall Props::mesh(Form form, bool two_streams) {
  const float variety = between(0.7F, 1);
  Geometry geometry = form == Form::quad          ? quad(variety)
                      : form == Form::fine_sphere ? sphere(101, 100, variety)
                                                  : sphere(2, 3 + below(4), variety);
  PlannedCall call{.streams = {no_index, no_index}, .count = static_cast<std::uint32_t>(geometry.indices.size())};
  if (two_streams) {
    std::vector<Position> positions;
    std::vector<Attributes> attributes;
    for (const MeshVertex& vertex : geometry.vertices) {
      positions.push_back(vertex.position);
      attributes.push_back(vertex.attributes);
    }
    call.streams = {buffer(Usage::vertex, std::move(positions)), buffer(Usage::vertex, std::move(attributes))};
  } else {
    call.streams[0] = buffer(Usage::vertex, std::move(geometry.vertices));
  }
  call.indices = buffer(Usage::index, std::move(geometry.indices));
  return call;
}

Index Props::material(bool has_block) {
  GroupPlan group{{{Role::texture, texture()}, {Role::texture, texture()}, {Role::texture, texture()}}};
  if (has_block) {
    const MaterialBlock block{{between(0.5F, 1), between(0.5F, 1), between(0.5F, 1), 1}, {0, 0, between(0, 0.3F), 0}};
    group.entries.push_back({Role::block, buffer<MaterialBlock>(Usage::uniform, {block})});
  }
  return plan.add(group);
}

Stock Props::stock(const StockDesc& desc) {
  Stock made;
  while (made.meshes.size() < desc.meshes) made.meshes.push_back(mesh(desc.form, desc.two_streams));
  while (made.materials.size() < desc.materials) made.materials.push_back(material(desc.material_blocks));
  if (desc.two_streams) {
    made.streams = {{sizeof(Position), {{Format::rgb32_float, 0}}},
                    {sizeof(Attributes), {{Format::rgb32_float, 0}, {Format::rg32_float, 12}}}};
  } else {
    made.streams = {
        {sizeof(MeshVertex), {{Format::rgb32_float, 0}, {Format::rgb32_float, 12}, {Format::rg32_float, 24}}}};
  }
  return made;
}

std::vector<Index> Props::pipelines(RenderPipelineDesc desc) {
  std::vector<Index> made;
  const ColorOutput output = desc.color[0];
  for (const Cull cull : {Cull::back, Cull::none}) {
    for (const Compare compare : {Compare::less, Compare::less_equal}) {
      for (const std::uint8_t write_mask : {0b1111, 0b0111}) {
        desc.cull = cull;
        desc.depth = {Format::depth32_float, compare};
        desc.color = {{output.format, output.blend, write_mask}};
        made.push_back(plan.add(PipelinePlan{desc}));
      }
    }
  }
  return made;
}

std::span<Object> Props::scatter(std::uint32_t count, float radius) {
  const std::span<Object> objects = plan.keep(std::vector<Object>(count));
  for (Object& object : objects) {
    const float angle = between(0, 6);
    const float cosine = radius * std::cos(angle);
    const float sine = radius * std::sin(angle);
    object.model = {{{cosine, sine, 0, 0},
                     {-sine, cosine, 0, 0},
                     {0, 0, radius, 0},
                     {between(-0.92F, 0.92F), between(-0.92F, 0.92F), between(0.2F, 0.8F), 1}}};
    object.tint = {between(0.4F, 0.8F), between(0.4F, 1), between(0.4F, 1), 0.8F};
    for (Float4& light : object.lights) light = {between(-1, 1), between(-1, 1), -1, between(0.2F, 0.4F)};
    plan.add_dial(object.tint[0]);
  }
  return objects;
}

std::vector<Batch> Props::batches(std::span<const Object> objects, const Stock& stock, std::span<const Index> pipelines,
                                  Index view) {
  std::vector<Batch> made;
  for (std::size_t index = 0; index < pipelines.size(); ++index) {
    const std::size_t first = objects.size() * index / pipelines.size();
    const std::size_t count = objects.size() * (index + 1) / pipelines.size() - first;
    Batch batch{.pipeline = pipelines[index], .view = view, .constants = objects.subspan(first, count)};
    while (batch.calls.size() < count) {
      batch.calls.push_back(stock.meshes[below(stock.meshes.size())]);
      batch.calls.back().group = stock.materials[below(stock.materials.size())];
    }
    made.push_back(std::move(batch));
  }
  return made;
}

}  // namespace fenceline::bench
