#include "render/pipelines.hpp"

#include <algorithm>
#include <backdrop.frag.hpp>
#include <backdrop.vert.hpp>
#include <cstddef>
#include <cutout_shadow.frag.hpp>
#include <lit.frag.hpp>
#include <lit_cutout.frag.hpp>
#include <mesh.vert.hpp>
#include <plain.frag.hpp>
#include <plain.vert.hpp>
#include <shadow.vert.hpp>
#include <unlit.frag.hpp>

#include "support/failure.hpp"

namespace viewer {

using namespace fenceline;

PipelineHandle Pipelines::color(const Material& material, Topology topology, bool mirrored) {
  const bool solid = topology == Topology::triangles;
  const bool lit = shading == Shading::blinn_phong && !material.unlit && solid;
  const bool plain = material.alpha_mode == AlphaMode::opaque &&
                     std::ranges::none_of(material.maps, [](const auto& map) { return map.has_value(); });
  const Program lit_program = plain                                    ? Program::plain
                              : material.alpha_mode == AlphaMode::mask ? Program::lit_cutout
                                                                       : Program::lit;
  return get({lit ? lit_program : Program::unlit, topology, solid && !material.double_sided ? Cull::back : Cull::none,
              mirrored, material.alpha_mode == AlphaMode::blend});
}

PipelineHandle Pipelines::shadow(const Material& material, bool mirrored) {
  return get({material.alpha_mode == AlphaMode::opaque ? Program::shadow : Program::cutout_shadow, Topology::triangles,
              material.double_sided ? Cull::none : Cull::back, mirrored});
}

PipelineHandle Pipelines::backdrop() { return get({Program::backdrop}); }

PipelineHandle Pipelines::get(const Key& key) {
  const std::lock_guard lock(mutex_);
  Pipeline& pipeline = pipelines_[key];
  if (!pipeline) pipeline = create(key);
  return pipeline;
}

Pipeline Pipelines::create(const Key& key) const {
  const VertexAttribute attributes[] = {{Format::rgb32_float, offsetof(Vertex, position)},
                                        {Format::rgba16_snorm, offsetof(Vertex, normal)},
                                        {Format::rgba8_snorm, offsetof(Vertex, tangent)},
                                        {Format::rgba32_float, offsetof(Vertex, uv)},
                                        {Format::rgba16_unorm, offsetof(Vertex, color)}};
  const std::size_t used = key.program == Program::shadow ? 1 : std::size(attributes);
  const VertexStream streams[] = {{.stride = sizeof(Vertex), .attributes = std::span(attributes, used)}};
  const ColorOutput outputs[] = {{.format = format, .blend = key.blended ? alpha_blend : Blend{}}};
  // Depth is reversed, 1 near and 0 at infinity, which suits floats at any scale.
  RenderPipelineDesc desc{.name = "mesh",
                          .vertex = shaders::mesh_vert,
                          .streams = streams,
                          .topology = key.topology,
                          .cull = key.cull,
                          .front = key.mirrored ? Winding::clockwise : Winding::counter_clockwise,
                          .color = outputs,
                          .depth = {.format = depth_format, .compare = Compare::greater_equal, .write = !key.blended},
                          .samples = samples};
  switch (key.program) {
    case Program::plain:
      desc.vertex = shaders::plain_vert;
      desc.fragment = shaders::plain_frag;
      break;
    case Program::lit: desc.fragment = shaders::lit_frag; break;
    case Program::lit_cutout: desc.fragment = shaders::lit_cutout_frag; break;
    case Program::unlit: desc.fragment = shaders::unlit_frag; break;
    case Program::shadow: desc.vertex = shaders::shadow_vert; break;
    case Program::cutout_shadow: desc.fragment = shaders::cutout_shadow_frag; break;
    case Program::backdrop:
      desc.name = "backdrop";
      desc.vertex = shaders::backdrop_vert;
      desc.fragment = shaders::backdrop_frag;
      desc.streams = {};
      desc.depth.write = false;
      break;
  }
  if (key.program == Program::shadow || key.program == Program::cutout_shadow) {
    desc.name = "shadow";
    desc.color = {};
    desc.depth = {.format = shadow_format, .bias = 2, .slope_bias = 1.5F};
    desc.samples = 1;
  }
  return check(device_.create_pipeline(desc));
}

}  // namespace viewer
