#include "helpers.hpp"

#include <add.comp.hpp>
#include <color.frag.hpp>
#include <invert.comp.hpp>
#include <kinds.frag.hpp>
#include <nudged.vert.hpp>
#include <numeric>
#include <point.frag.hpp>
#include <point.vert.hpp>
#include <quad.vert.hpp>
#include <sample.frag.hpp>
#include <tagged.frag.hpp>
#include <two_colors.frag.hpp>
#include <two_streams.vert.hpp>
#include <uniform.frag.hpp>

namespace fenceline::test {

const TestShaders shader{shaders::add_comp,    shaders::color_frag,      shaders::invert_comp,
                         shaders::kinds_frag,  shaders::nudged_vert,     shaders::point_frag,
                         shaders::point_vert,  shaders::quad_vert,       shaders::sample_frag,
                         shaders::tagged_frag, shaders::two_colors_frag, shaders::two_streams_vert,
                         shaders::uniform_frag};

Color color_of(Pixel pixel) { return {pixel[0] / 255.0F, pixel[1] / 255.0F, pixel[2] / 255.0F, pixel[3] / 255.0F}; }

testing::Matcher<Pixel> is_near(Pixel expected, int tolerance) {
  const auto channel = [&](int value) {
    return testing::AllOf(testing::Ge(value - tolerance), testing::Le(value + tolerance));
  };
  return testing::ElementsAre(channel(expected[0]), channel(expected[1]), channel(expected[2]), channel(expected[3]));
}

std::function<void(const Message&)> Messages::callback() {
  return [this](const Message& message) {
    const std::lock_guard lock(mutex_);
    texts_.emplace_back(message.text);
  };
}

std::vector<std::string> Messages::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(texts_, {});
}

Buffer Helpers::buffer(Usage usage, Bytes data, std::string_view name) {
  return device.create_buffer({.name = name, .usage = usage, .data = data}).value();
}

Texture Helpers::texture(const std::vector<Pixel>& texels, Extent size, std::string_view name) {
  return device.create_texture({.name = name, .format = Format::rgba8_unorm, .size = size, .data = texels}).value();
}

Texture Helpers::target(Extent size, Format format, std::uint32_t samples) {
  const Usage usage = samples == 1 ? Usage::target | Usage::sampled : Usage::target;
  return device.create_texture({.name = "target", .usage = usage, .format = format, .size = size, .samples = samples})
      .value();
}

Texture Helpers::tag_texture(std::uint32_t tag) {
  return device.create_texture({.format = Format::r32_uint, .size = {1, 1}, .data = tag}).value();
}

Group Helpers::group(const List<Binding>& bindings, std::string_view name) {
  return device.create_group({name, bindings}).value();
}

Pipeline Helpers::quad_pipeline(const Shader& fragment, RenderPipelineDesc desc) {
  const std::array<ColorOutput, 1> usual{{{Format::rgba8_unorm}}};
  desc.name = "quad";
  desc.vertex = shader.quad;
  desc.fragment = fragment;
  if (desc.color.empty() && !fragment.spirv.empty()) desc.color = usual;
  return device.create_pipeline(desc).value();
}

Pipeline Helpers::point_pipeline(const Shader& fragment, std::uint32_t stride) {
  return device
      .create_pipeline({.name = "points",
                        .vertex = shader.point_vertex,
                        .fragment = fragment,
                        .streams = {{stride, {{Format::r32_uint}}}},
                        .topology = Topology::points,
                        .color = {{Format::rgba32_uint}}})
      .value();
}

Pipeline Helpers::add_pipeline() { return device.create_pipeline({.name = "add", .compute = shader.add}).value(); }

Result<Ticket> Helpers::try_run(const std::function<void(Commands&)>& record) {
  auto commands = device.begin_commands();
  FENCELINE_TRY(commands);
  record(*commands);
  return commands->submit();
}

Result<Ticket> Helpers::try_dispatch(const Dispatch& dispatch) {
  return try_run(
      [&](Commands& commands) { commands.compute({}, [&](ComputePass& pass) { pass.dispatch(dispatch); }); });
}

std::vector<Pixel> Helpers::paint(Extent size, const std::function<void(RenderPass&)>& record) {
  const Texture canvas = target(size);
  run([&](Commands& commands) { commands.render({.color = {{canvas, Color{}}}}, record); });
  return texels(canvas);
}

std::vector<Seen> Helpers::plot(const std::function<void(RenderPass&)>& record) {
  const Texture canvas = target({64, 64}, Format::rgba32_uint);
  run([&](Commands& commands) { commands.render({.color = {{canvas, Color{0, 0, 0, 0}}}}, record); });
  return texels<Seen>(canvas);
}

DeviceDesc test_desc(Mode mode, Messages& messages) {
  const bool fast = mode == Mode::fast;
  return {.validate = true,
          .time_passes = true,
          .on_message = messages.callback(),
          .pooling = fast,
          .fast_paths = fast,
          .direct_writes = fast,
          .poison = true};
}

Words counting(std::size_t count, std::uint32_t first) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

std::vector<std::uint8_t> noise(std::size_t count, std::uint32_t seed) {
  std::vector<std::uint8_t> bytes(count);
  for (std::uint8_t *byte = bytes.data(), *end = byte + count; byte != end; ++byte) {
    seed = seed * 1664525 + 1013904223;
    *byte = static_cast<std::uint8_t>(seed >> 24);
  }
  return bytes;
}

}  // namespace fenceline::test
