#include "resources/pipeline_checks.hpp"

#include <algorithm>
#include <set>

#include "base/diagnostics.hpp"
#include "shader/reflection.hpp"

namespace fenceline::detail {
namespace {

// What is wrong with the vertex streams; empty if nothing is.
std::string fault_of(std::span<const VertexStream> streams) {
  constexpr std::uint32_t most_stride = 2048;
  std::size_t attribute_count = 0;
  if (streams.size() > max_vertex_streams) return text("it has more than ", max_vertex_streams, " vertex streams");
  for (const VertexStream& stream : streams) {
    if (stream.stride == 0 || stream.stride % 4 != 0 || stream.stride > most_stride) {
      return text("a stride is ", stream.stride, ", but must be a multiple of 4, from 4 to ", most_stride);
    }
    if (stream.attributes.empty()) return "a vertex stream has no attributes";
    for (const VertexAttribute& attribute : stream.attributes) {
      const FormatInfo& format = format_info(attribute.format);
      if (!format.vertex) return text(format.name, " is not a vertex format");
      if (attribute.offset % 4 != 0 || std::uint64_t{attribute.offset} + format.bytes > stream.stride) {
        return text("attribute ", attribute_count, " at offset ", attribute.offset,
                    " must lie at a multiple of 4, inside the stride of ", stream.stride);
      }
      if (++attribute_count > max_vertex_attributes)
        return text("it has more than ", max_vertex_attributes, " attributes");
    }
  }
  return {};
}

std::string fault_of_locations(std::span<const VertexStream> streams, const Limits& limits) {
  std::string fault;
  std::set<std::uint32_t> taken;
  seam::for_each_attribute(streams, [&](const VertexAttribute&, std::uint32_t location, std::uint32_t) {
    if (!taken.insert(location).second) fault = text("two attributes are at location ", location);
    if (location >= limits.attribute_locations)
      fault = text("an attribute is at location ", location, ", but this device's run from 0 to ",
                   limits.attribute_locations - 1);
  });
  return fault;
}

std::string bad_enumerator_in(const RenderPipelineDesc& desc) {
  Format format = desc.depth.format;
  BlendEquation blend;
  StencilFace stencil{desc.depth.compare};
  const auto raise = [](auto& greatest, auto... values) { greatest = std::max({greatest, values...}); };
  for (const VertexStream& stream : desc.streams) {
    for (const VertexAttribute& attribute : stream.attributes) raise(format, attribute.format);
  }
  for (const auto& [output_format, equations, _] : desc.color) {
    const auto& [color, alpha] = equations;
    raise(format, output_format);
    raise(blend.source, color.source, color.target, alpha.source, alpha.target);
    raise(blend.op, color.op, alpha.op);
  }
  for (const StencilFace& face : {desc.depth.stencil_front, desc.depth.stencil_back}) {
    raise(stencil.compare, face.compare);
    raise(stencil.pass, face.fail, face.depth_fail, face.pass);
  }
  return bad_enumerator("Format", format, last_format,                                     //
                        "Topology", desc.topology, Topology::points,                       //
                        "Cull", desc.cull, Cull::front,                                    //
                        "Winding", desc.front, Winding::clockwise,                         //
                        "BlendFactor", blend.source, BlendFactor::one_minus_target_alpha,  //
                        "BlendOp", blend.op, BlendOp::max,                                 //
                        "Compare", stencil.compare, Compare::always,                       //
                        "StencilOp", stencil.pass, StencilOp::decrement_wrap);
}

std::string fault_of(const seam::Backend& backend, const RenderPipelineDesc& desc) {
  if (std::string bad = bad_enumerator_in(desc); !bad.empty()) return bad;
  const auto unusable = [&](Format format, bool depth) {
    return format_info(format).depth != depth || !backend.supports(format, Usage::target, desc.samples);
  };
  if (desc.color.size() > max_color_targets) return text("it has more than ", max_color_targets, " colour outputs");
  if (desc.color.empty() && desc.depth.format == Format::none)
    return "it has neither a colour output nor a depth format";
  for (const ColorOutput& output : desc.color) {
    const FormatInfo& format = format_info(output.format);
    if (unusable(output.format, false))
      return text(format.name, " cannot be a colour target with ", desc.samples, " samples");
    if (output.blend != Blend{} && !backend.abilities(output.format).blend)
      return text(format.name, " cannot be blended");
  }
  if (desc.depth.format != Format::none && unusable(desc.depth.format, true)) {
    return text(format_info(desc.depth.format).name, " cannot be a depth target with ", desc.samples, " samples");
  }
  const std::string fault = fault_of(desc.streams);
  return fault.empty() ? fault_of_locations(desc.streams, backend.info.limits) : fault;
}

}  // namespace

Result<seam::Program> check_pipeline(const seam::Backend& backend, const RenderPipelineDesc& desc) {
  if (std::string problem = fault_of(backend, desc); !problem.empty()) return Error{ErrorCode::misuse, problem};
  return reflect(desc, backend.info.limits);
}

Result<seam::Program> check_pipeline(const seam::Backend& backend, const ComputePipelineDesc& desc) {
  return reflect(desc, backend.info.limits);
}

}  // namespace fenceline::detail
