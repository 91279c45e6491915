// Descriptions of pipelines. The layouts of groups and constants are read from the shaders.
// Thread safety: all of these are plain values.
#pragma once

#include <cstdint>
#include <fenceline/render/group.hpp>
#include <fenceline/render/shader.hpp>

namespace fenceline {

/// A draw reads up to this many vertex buffers.
inline constexpr std::uint32_t max_vertex_streams = 4;
/// A pipeline has up to this many vertex attributes.
inline constexpr std::uint32_t max_vertex_attributes = 16;
/// A render pass has up to this many colour targets.
inline constexpr std::uint32_t max_color_targets = 8;
/// A draw or dispatch carries up to this many bytes of constants.
inline constexpr std::uint32_t max_constants_bytes = 1024;

/// One input of a vertex shader.
struct VertexAttribute {
  Format format{};
  std::uint32_t offset = 0;
  std::optional<std::uint32_t> location{};  ///< left out, one more than that of the attribute before it, or 0
};

/// The layout of one vertex buffer.
struct VertexStream {
  std::uint32_t stride = 0;  ///< a multiple of 4
  List<VertexAttribute, max_vertex_attributes> attributes{};
  bool per_instance = false;
};

/// What vertices make. In a strip, the largest index value starts a new strip.
enum class Topology : std::uint8_t { triangles, triangle_strip, lines, line_strip, points };
/// Which faces are dropped.
enum class Cull : std::uint8_t { none, back, front };
/// The order of a front face's vertices on screen.
enum class Winding : std::uint8_t { counter_clockwise, clockwise };

/// A weight of the new colour (source) or the stored one (target).
// clang-format off
enum class BlendFactor : std::uint8_t {
  zero, one,
  source_color, one_minus_source_color, source_alpha, one_minus_source_alpha,
  target_color, one_minus_target_color, target_alpha, one_minus_target_alpha,
};
// clang-format on
/// How the two weighted values combine.
enum class BlendOp : std::uint8_t { add, subtract, reverse_subtract, min, max };

/// `op(new * source, stored * target)`
struct BlendEquation {
  BlendFactor source = BlendFactor::one;
  BlendFactor target = BlendFactor::zero;
  BlendOp op = BlendOp::add;
  friend bool operator==(const BlendEquation&, const BlendEquation&) = default;
};

/// How a new colour joins the stored one. The default replaces it.
struct Blend {
  BlendEquation color{};
  BlendEquation alpha{};
  friend bool operator==(const Blend&, const Blend&) = default;
};
/// Blends a colour that is not premultiplied over the stored one.
inline constexpr Blend alpha_blend{{BlendFactor::source_alpha, BlendFactor::one_minus_source_alpha},
                                   {BlendFactor::one, BlendFactor::one_minus_source_alpha}};
/// Adds the new colour to the stored one.
inline constexpr Blend additive_blend{{BlendFactor::one, BlendFactor::one}, {BlendFactor::one, BlendFactor::one}};

/// One output of a fragment shader.
struct ColorOutput {
  Format format{};
  Blend blend{};
  std::uint8_t write_mask = 0b1111;  ///< red is the lowest bit
};

/// What happens to a stored stencil value.
enum class StencilOp : std::uint8_t {
  keep,
  zero,
  replace,
  increment,
  decrement,
  invert,
  increment_wrap,
  decrement_wrap
};

/// The stencil test of one face.
struct StencilFace {
  Compare compare = Compare::always;
  StencilOp fail = StencilOp::keep;
  StencilOp depth_fail = StencilOp::keep;
  StencilOp pass = StencilOp::keep;
};

/// The depth and stencil tests. Without a format there are none.
struct DepthState {
  Format format = Format::none;
  Compare compare = Compare::less_equal;
  bool write = true;
  float bias = 0;        ///< in steps of the depth format
  float slope_bias = 0;  ///< times the triangle's depth slope
  StencilFace stencil_front{};
  StencilFace stencil_back{};
  std::uint8_t stencil_read_mask = 0xff;
  std::uint8_t stencil_write_mask = 0xff;
};

/// For Device::create_pipeline.
struct RenderPipelineDesc {
  std::string_view name{};
  Shader vertex{};
  Shader fragment{};  ///< may be left out of a depth-only pipeline
  List<VertexStream, max_vertex_streams> streams{};
  Topology topology = Topology::triangles;
  Cull cull = Cull::none;
  Winding front = Winding::counter_clockwise;
  List<ColorOutput, max_color_targets> color{};
  DepthState depth{};
  std::uint32_t samples = 1;
  bool alpha_to_coverage = false;
  List<Specialization, max_braced_items> specialization{};  ///< for both stages; an id that neither has is passed over
};

/// For Device::create_pipeline.
struct ComputePipelineDesc {
  std::string_view name{};
  Shader compute{};
  List<Specialization, max_braced_items> specialization{};  ///< an id that the shader lacks is passed over
};

}  // namespace fenceline
