#include "shaders/scene.hpp"

#include <bit>
#include <random>

namespace fenceline::test {
namespace {

using Element = std::array<std::uint32_t, 2>;

class Scene {
 public:
  Scene(Device& device, const Shape& shape, std::uint32_t seed) : helpers_(device), random_(seed) {
    for (std::uint32_t set = 0; set < max_groups; ++set) {
      for (int count = shape.sets[set].empty() ? 0 : shape.may_vary(set) ? 3 : 1; count > 0; --count)
        groups_[set].push_back(make_group(shape.sets[set]));
    }
    // Streams for each vertex share a run only if they share their buffers.
    shares_meshes_ = shape.per_instance.size() > 1 && !shape.per_instance[1];
    for (std::size_t stream = 0; stream < shape.per_instance.size(); ++stream)
      streams_.push_back(make_stream(0, draws_in_scene + 8, 1));
  }

  void draw(RenderPass& pass, PipelineHandle pipeline) {
    bool indexed = false;
    for (std::uint32_t pixel = 0; pixel < draws_in_scene; ++pixel) {
      if (pixel % 60 == 0) indexed = random_() % 2 == 0;
      std::vector<float> constants = numbers(max_constants_bytes);
      constants[0] = std::bit_cast<float>(pixel);
      const std::uint32_t vertex = shares_meshes_ ? pixel : below(4);
      Draw draw{.pipeline = pipeline,
                .constants = constants,
                .count = 1,
                .instances = 1 + below(2),
                .first = vertex,
                .first_instance = below(5)};
      for (std::uint32_t set = 0; set < max_groups; ++set) {
        if (!groups_[set].empty()) draw.groups[set] = groups_[set][below(groups_[set].size())];
      }
      for (std::size_t stream = 0; stream < streams_.size(); ++stream) draw.vertices.streams[stream] = streams_[stream];
      const Buffer mesh = make_stream(pixel, 4, 0);
      if (!shares_meshes_) draw.vertices.streams[0] = mesh;
      const std::uint32_t index = below(7);
      const Buffer indices = helpers_.buffer(Usage::index, Words{999, index});
      if (indexed) {
        draw.indices = indices;
        draw.first = 1;
        draw.base_vertex = static_cast<std::int32_t>(vertex - index);
      }
      pass.draw(draw);
    }
  }

 private:
  std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(random_() % count); }

  // Floats that no GPU would change on the way.
  std::vector<float> numbers(std::uint32_t bytes) {
    std::vector<float> values(bytes / sizeof(float));
    for (float& value : values) value = 1 + static_cast<float>(below(1 << 20)) / 64;
    return values;
  }

  Buffer make_stream(std::uint32_t first_pixel, std::uint32_t count, std::uint32_t step) {
    std::vector<Element> elements(count);
    for (std::uint32_t index = 0; index < count; ++index)
      elements[index] = {first_pixel + index * step, below(1 << 20)};
    return helpers_.buffer(Usage::vertex, elements);
  }

  Group make_group(const std::vector<Shape::Resource>& resources) {
    std::vector<Binding> bindings;
    for (const auto& [kind, number, count] : resources) {
      for (std::uint32_t element = 0; element < std::max(count, 1U); ++element)
        bindings.push_back(make_binding(kind).at(number));
    }
    return helpers_.group(bindings);
  }

  Binding make_binding(Shape::Kind kind) {
    using enum Shape::Kind;
    const Sampler how{Filter::nearest, Filter::nearest, Filter::nearest, below(2) == 0 ? Wrap::clamp : Wrap::repeat};
    if (kind == sampler) return fenceline::sampler(how);
    if (kind == uniform_block || kind == storage_block) {
      const Buffer& block =
          buffers_.emplace_back(helpers_.buffer(Usage::uniform | Usage::storage, numbers(block_bytes)));
      return kind == uniform_block ? uniform(block) : storage(block);
    }
    const Extent size{2 + below(2), 1};
    const std::vector<float> texels = numbers(size.width * sizeof(float));
    return sampled(
        textures_.emplace_back(
            helpers_.device.create_texture({.format = Format::r32_float, .size = size, .data = texels}).value()),
        how);
  }

  Helpers helpers_;
  std::mt19937 random_;
  bool shares_meshes_ = false;
  std::vector<Buffer> buffers_;
  std::vector<Texture> textures_;
  std::vector<Buffer> streams_;
  std::array<std::vector<Group>, max_groups> groups_;
};

}  // namespace

Result<std::vector<Element>> draw_scene(Device& device, const Shape& shape, std::uint32_t seed) {
  const VertexAttribute attribute{Format::rg32_uint};
  std::vector<VertexStream> streams;
  streams.reserve(shape.per_instance.size());
  for (const bool per_instance : shape.per_instance)
    streams.push_back({sizeof(Element), std::span(&attribute, 1), per_instance});
  const auto pipeline = device.create_pipeline({.vertex = {"vertex", shape.spirv[0]},
                                                .fragment = {"fragment", shape.spirv[1]},
                                                .streams = streams,
                                                .topology = Topology::points,
                                                .color = {{Format::rg32_uint}}});
  FENCELINE_TRY(pipeline);

  Scene scene(device, shape, seed);
  Helpers helpers(device);
  const Texture canvas = helpers.target({16, 16}, Format::rg32_uint);
  Frame frame = device.begin_frame().value();
  frame.render({.color = {{canvas}}}, [&](RenderPass& pass) { scene.draw(pass, *pipeline); });
  FENCELINE_TRY(frame.present());
  return helpers.texels<Element>(canvas);
}

}  // namespace fenceline::test
