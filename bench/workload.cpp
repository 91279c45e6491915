#include "workload.hpp"

#include <cmath>
#include <random>

namespace fenceline::bench {

Scene::Scene(Workload what) : workload(std::move(what)), items(workload.count), constants(workload.count) {
  std::mt19937 random(1);
  const auto below = [&](std::uint32_t count) { return static_cast<std::uint32_t>(random() % count); };
  for (Item& item : items) {
    if (workload.kind == Kind::draws) item = {.mesh = below(lasting_count), .texture = below(lasting_count)};
    item.buffer_bytes = static_cast<std::uint32_t>(256 * std::exp2(below(801) / 100.0));
    item.width = upload_side * (1 + below(4));
    item.height = upload_side * (1 + below(4));
  }
}

void Scene::start_frame(std::uint32_t number) {
  frame_ = number;
  for (std::uint32_t item = 0; item < workload.count; ++item) {
    constants[item] = {.pixel = item % (target_side * target_side), .tag = ~new_tag(item)};
    if (workload.sizes_repeat) continue;
    constexpr std::uint32_t sides = 193;  // from 64 to 256
    const std::uint32_t size = (number * workload.count + item) * 7919 % (sides * sides);
    items[item].width = upload_side + size % sides;
    items[item].height = upload_side + size / sides;
  }
}

std::vector<Pixel> Scene::expected_picture() const {
  std::vector<Pixel> picture(target_side * target_side);
  for (std::uint32_t item = 0; item < workload.count; ++item) {
    picture[constants[item].pixel] = {
        workload.kind == Kind::textures ? new_tag(item) : texture_tag(items[item].texture),
        workload.kind == Kind::buffers ? new_tag(item) : mesh_tag(items[item].mesh), constants[item].tag, 1};
  }
  return picture;
}

}  // namespace fenceline::bench
