// The engine, through its public API, with default settings and every check on.
#include "engine/stage.hpp"
#include "subject.hpp"

namespace fenceline::bench {
namespace {

class Fenceline final : public Subject {
 public:
  Fenceline(Scene& scene, const std::string& device)
      : scene_(scene), stage_(scene, {.adapter = device, .direct_writes = !scene.workload.staged}) {}

  Nanoseconds frame() override {
    Frame frame = stage_.device.begin_frame().value();
    stage_.render(frame, [&](RenderPass& pass) {
      const Workload& workload = scene_.workload;
      if (workload.as_list) {
        pass.draw_list([&](DrawList& list) {
          for (std::uint32_t item = 0; item < workload.count; ++item) list.add(stage_.draw_of(item));
        });
      } else if (workload.kind == Kind::draws) {
        for (std::uint32_t item = 0; item < workload.count; ++item) pass.draw(stage_.draw_of(item));
      } else if (workload.kind == Kind::buffers) {
        for (std::uint32_t item = 0; item < workload.count; ++item) draw_new_buffer(pass, item);
      } else {
        for (std::uint32_t item = 0; item < workload.count; ++item) draw_new_texture(pass, item);
      }
    });
    frame.present().value();
    return stage_.last_wait();
  }

  std::string note() override { return describe(stage_.device.last_frame()); }
  std::vector<Pixel> picture() override { return stage_.picture(); }

 private:
  void draw_new_buffer(RenderPass& pass, std::uint32_t item) {
    const Buffer mesh = stage_.device
                            .create_buffer({.name = "mesh",
                                            .usage = Usage::vertex,
                                            .size = scene_.items[item].buffer_bytes,
                                            .data = scene_.new_mesh(item)})
                            .value();
    Draw draw = stage_.draw_of(item);
    draw.vertices = mesh;
    pass.draw(draw);
  }

  void draw_new_texture(RenderPass& pass, std::uint32_t item) {
    Device& device = stage_.device;
    const Extent size{scene_.items[item].width, scene_.items[item].height};
    const Texture texture =
        device.create_texture({.name = "picture", .format = Format::rgba8_unorm, .size = size}).value();
    device.write(texture, {.size = {upload_side, upload_side}}, scene_.new_texels(item)).value();
    const Group material = device.create_group({.name = "material", .bindings = {sampled(texture)}}).value();
    Draw draw = stage_.draw_of(item);
    draw.groups[0] = material;
    pass.draw(draw);
  }

  Scene& scene_;
  Stage stage_;
};

}  // namespace

std::unique_ptr<Subject> make_fenceline(Scene& scene, const std::string& device) {
  return std::make_unique<Fenceline>(scene, device);
}

}  // namespace fenceline::bench
