#pragma once

#include <fenceline/vulkan.hpp>

#include "measure.hpp"
#include "workload.hpp"

namespace fenceline::bench {

// "flush_deletions 3 us, record 250 us...", for the zones that took a microsecond or more.
std::string describe(const FrameReport& frame);

// A device with default settings, and the lasting resources of a Scene.
struct Stage {
  Stage(Scene& drawn, const DeviceDesc& desc);

  [[nodiscard]] Pipeline make_pipeline(Cull cull = Cull::none);
  [[nodiscard]] Draw draw_of(std::uint32_t item) const {
    return {.pipeline = pipeline,
            .groups = {materials[scene.items[item].texture]},
            .vertices = meshes[scene.items[item].mesh],
            .constants = scene.constants[item],
            .count = 3};
  }
  template <class Record>
  void render(Commands& commands, Record&& record) const {
    commands.render({.color = {{target, Color{0, 0, 0, 0}}}}, record);
  }
  // Times frames that `record(Frame&)` fills, for each of so many items.
  template <class Record>
  Measurement measure(const Settings& settings, std::string name, double items, Record record) {
    Samples samples;
    for (std::uint32_t number = 0; number < settings.warm_up + settings.frames; ++number) {
      const Nanoseconds whole = run_frame(record);
      if (number >= settings.warm_up) samples.add(whole, last_wait());
    }
    return samples.summary(std::move(name), "fenceline", items);
  }
  template <class Record>
  Nanoseconds run_frame(Record record) {
    return time([&] {
      Frame frame = device.begin_frame().value();
      record(frame);
      frame.present().value();
    });
  }
  // Draws all the scene's items in one pass.
  void draw_scene(Commands& commands) const {
    render(commands, [&](RenderPass& pass) {
      for (std::uint32_t item = 0; item < scene.workload.count; ++item) pass.draw(draw_of(item));
    });
  }
  [[nodiscard]] Nanoseconds last_wait() const { return device.last_frame()[Zone::wait_fence]; }
  [[nodiscard]] std::vector<Pixel> picture() { return device.read(target)->wait_as<Pixel>().value(); }

  Scene& scene;
  Device device;
  Texture target;
  Pipeline pipeline;
  std::vector<Buffer> meshes;
  std::vector<Texture> textures;
  std::vector<Group> materials;
};

}  // namespace fenceline::bench
