#include "tagged_points.hpp"

#include <cstring>

namespace fenceline::test {
namespace {

constexpr std::uint32_t canvas_width = 64;  // as in point.glsl

// One index in both widths.
struct Indices {
  std::uint16_t narrow = 0;
  std::uint16_t filler = 1;  // so that the narrow one cannot pass for a wide one
  std::uint32_t wide = 0;
};

}  // namespace

Buffer create_or_upload(Device& device, const BufferDesc& desc, bool in_background) {
  return in_background ? device.upload_buffer(desc).value().resource : device.create_buffer(desc).value();
}

void resize_somehow(Device& device, BufferHandle buffer, std::uint32_t choice) {
  constexpr std::uint64_t least = 16;  // keeps all that a draw reads
  device.resize(buffer, least + (device.size_of(buffer).value() + choice) % 3000).value();
}

void Thing::create(Device& device, Part part, std::uint32_t tag, bool in_background) {
  const auto name = [&](Part named) -> const std::string& {
    constexpr std::array words{"vertices ", "indices ", "texture ", "group "};
    return names_[named] = words[named] + std::to_string(tag);
  };
  const auto buffer = [&](Usage usage, Bytes data) {
    const BufferDesc desc{.name = name(part), .usage = usage, .size = data.size() + tag * 37 % 2000, .data = data};
    return create_or_upload(device, desc, in_background);
  };
  switch (part) {
    case vertices:
      view_.vertex_tag = tag;
      view_.vertices = vertices_ = buffer(Usage::vertex, tag);
      break;
    case indices:
      view_.index = 1 + tag % 10'000;
      view_.indices = indices_ = buffer(Usage::index, Indices{.narrow = view_.index, .wide = view_.index});
      break;
    case texture: {
      const TextureDesc desc{.name = name(texture), .format = Format::r32_uint, .size = {1, 1}, .data = tag};
      view_.texture_tag = tag;
      view_.texture = texture_ =
          in_background ? device.upload_texture(desc).value().resource : device.create_texture(desc).value();
      [[fallthrough]];
    }
    case group: view_.group = group_ = Helpers(device).group({sampled(texture_), sampler().at(3)}, name(group)); break;
  }
}

std::string Thing::destroy(Part part) {
  if (part == vertices) vertices_.reset();
  if (part == indices) indices_.reset();
  if (part == texture) {
    texture_.reset();
    dead_group_ = std::move(group_);
  }
  if (part == group) group_.reset();
  return names_[part];
}

void Thing::resize(Device& device, std::uint32_t choice) const {
  for (const BufferHandle buffer : {view_.vertices, view_.indices}) resize_somehow(device, buffer, choice);
}

Texture Plot::create_canvas(Device& device) {
  return Helpers(device).target({canvas_width, canvas_width}, Format::rgba32_uint);
}

void Plot::record(Commands& commands, TextureHandle canvas, const std::function<void(RenderPass&)>& draw_points) {
  commands.render({.color = {{canvas, Color{0, 0, 0, 0}}}}, draw_points);
  const auto rows = static_cast<std::uint32_t>(draws() / canvas_width + 1);
  commands.copy([&](CopyPass& pass) { seen_ = pass.read(canvas, {.size = {canvas_width, rows}}); });
}

void Plot::draw(RenderPass& pass, PipelineHandle pipeline, const ThingView& thing, Indexing indexing,
                GroupHandle second_set) {
  const Point point{static_cast<std::int32_t>(draws()), 0, serial_};
  Draw draw{.pipeline = pipeline,
            .groups = {thing.group, second_set},
            .vertices = {thing.vertices, thing.vertices},
            .constants = point,
            .count = 1};
  if (indexing != Indexing::none) {
    const bool narrow = indexing == Indexing::narrow;
    draw.indices = {thing.indices, narrow ? offsetof(Indices, narrow) : offsetof(Indices, wide)};
    draw.index_type = narrow ? IndexType::uint16 : IndexType::uint32;
    draw.base_vertex = -thing.index;  // so only the right index leads to the vertex, and to the pixel
  }
  pass.draw(draw);
  expected_.push_back({thing.vertex_tag, thing.texture_tag, 0, serial_});
}

std::size_t Plot::count_wrong_draws() const {
  const std::span<const std::byte> seen = seen_.wait().value();
  std::size_t wrong = 0;
  for (std::size_t pixel = 0; pixel < draws(); ++pixel)
    wrong += std::memcmp(&seen[pixel * sizeof(Seen)], &expected_[pixel], sizeof(Seen)) != 0 ? 1 : 0;
  return wrong;
}

ThingView with_transient_group(Commands& commands, ThingView thing) {
  thing.group = commands.transient_group({sampled(thing.texture)});
  return thing;
}

}  // namespace fenceline::test
