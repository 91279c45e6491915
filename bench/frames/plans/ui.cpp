// A frame of an immediate-mode interface: windows of clipped rows, whose geometry is new every time.
#include <frame_shaders.hpp>

#include "plans.hpp"
#include "props.hpp"

namespace fenceline::bench::plans {
namespace {

constexpr std::uint32_t windows = 30;
constexpr std::int32_t rows = 10;  // in each window; a row is a draw
constexpr std::int32_t glyphs = 11;
constexpr std::uint32_t row_width = 100;
constexpr std::uint32_t row_height = 16;

struct UiVertex {
  float x;
  float y;
  float u;
  float v;
  std::uint32_t ink;
};

struct UiGeometry {
  void add_quad(Rect area, float u, std::uint32_t ink) {
    const auto first = static_cast<std::uint16_t>(vertices.size() - window_start);
    for (const std::uint32_t corner : {0, 1, 2, 3}) {
      const std::uint32_t right = corner / 2;
      const std::uint32_t low = corner % 2;
      vertices.push_back({static_cast<float>(area.x + right * area.width),
                          static_cast<float>(area.y + low * area.height), u + 0.25F * static_cast<float>(right),
                          static_cast<float>(low), ink});
    }
    for (const std::uint16_t corner : {0, 1, 3, 0, 3, 2}) indices.push_back(first + corner);
  }

  std::vector<UiVertex> vertices;
  std::vector<std::uint16_t> indices;
  std::int32_t window_start = 0;  // indices count from this vertex
};

}  // namespace

void ui(Plan& plan) {
  Props props(plan);
  const Matrix from_pixels{
      {{2.0F / screen_size.width, 0, 0, 0}, {0, -2.0F / screen_size.height, 0, 0}, {0, 0, 1, 0}, {-1, 1, 0, 1}}};
  const RenderPipelineDesc blended{
      .vertex = frame_shaders::ui_vert,
      .fragment = frame_shaders::ui_frag,
      .streams = {{sizeof(UiVertex), {{Format::rg32_float, 0}, {Format::rg32_float, 8}, {Format::rgba8_unorm, 16}}}},
      .color = {{Format::rgba8_unorm, alpha_blend}}};
  Batch batch{.loop = Loop::widgets, .pipeline = plan.add(PipelinePlan{blended}), .view = props.camera(from_pixels)};
  std::array<Index, 4> pictures{};
  for (Index& picture : pictures) picture = plan.add(GroupPlan{{{Role::texture, props.texture()}}});

  UiGeometry geometry;
  for (std::uint32_t window = 0; window < windows; ++window) {
    geometry.window_start = static_cast<std::int32_t>(geometry.vertices.size());
    Rect row{static_cast<std::int32_t>(props.below(screen_size.width - row_width)),
             static_cast<std::int32_t>(props.below(screen_size.height - rows * row_height)), row_width, row_height};
    for (std::int32_t line = 0; line < rows; ++line, row.y += row_height) {
      // Most rows are text, which has the first texture.
      batch.calls.push_back({.group = pictures[props.below(4) == 0 ? 1 + props.below(3) : 0],
                             .streams = {no_index, no_index},
                             .indices = no_index,
                             .count = 6 * (1 + glyphs),
                             .first = static_cast<std::uint32_t>(geometry.indices.size()),
                             .base_vertex = geometry.window_start});
      batch.scissors.push_back(row);
      geometry.add_quad(row, 0, 0xc0402010);
      // The last glyph lies outside the scissor.
      for (std::int32_t glyph = 0; glyph < glyphs; ++glyph)
        geometry.add_quad({row.x + 4 + 10 * glyph, row.y + 2, 8, 12}, props.between(0, 0.5F), 0xe0909090);
    }
  }
  const std::span<UiVertex> vertices = plan.keep(std::move(geometry.vertices));
  for (UiVertex& vertex : vertices) plan.add_dial(vertex.u);
  batch.vertices = plan.add(BufferPlan{{.usage = Usage::vertex, .data = vertices}, true});
  batch.indices = plan.add(BufferPlan{{.usage = Usage::index, .data = plan.keep(std::move(geometry.indices))}, true});
  plan.result_textures = {props.target(Format::rgba8_unorm, screen_size)};
  plan.add({.colors = plan.result_textures, .batches = {batch}});
}

}  // namespace fenceline::bench::plans
