#include "stage.hpp"

#include <tag.frag.hpp>
#include <tag.vert.hpp>

namespace fenceline::bench {

std::string describe(const FrameReport& frame) {
  std::string text;
  for (std::size_t zone = 0; zone < zone_names.size(); ++zone) {
    const auto microseconds = std::chrono::round<std::chrono::microseconds>(frame.zones[zone]).count();
    if (microseconds > 0)
      text += (text.empty() ? "" : ", ") + (zone_names[zone] + (" " + std::to_string(microseconds))) + " us";
  }
  return text;
}

Stage::Stage(Scene& drawn, const DeviceDesc& desc)
    : scene(drawn),
      device(vulkan::create_device(desc).value()),
      target(device
                 .create_texture(
                     {.usage = Usage::target, .format = Format::rgba32_uint, .size = {target_side, target_side}})
                 .value()),
      pipeline(make_pipeline()) {
  scene.start_frame(0);
  for (std::uint32_t index = 0; index < lasting_count; ++index) {
    meshes.push_back(device.create_buffer({.usage = Usage::vertex, .data = scene.lasting_mesh(index)}).value());
    textures.push_back(device
                           .create_texture({.format = Format::rgba8_unorm,
                                            .size = {upload_side, upload_side},
                                            .data = scene.lasting_texels(index)})
                           .value());
    materials.push_back(device.create_group({.bindings = {sampled(textures.back())}}).value());
  }
}

Pipeline Stage::make_pipeline(Cull cull) {
  return device
      .create_pipeline({.vertex = shaders::tag_vert,
                        .fragment = shaders::tag_frag,
                        .streams = {{sizeof(Vertex), {{Format::rg32_float, 0}, {Format::r32_uint, 8}}}},
                        .cull = cull,
                        .color = {{Format::rgba32_uint}}})
      .value();
}

}  // namespace fenceline::bench
