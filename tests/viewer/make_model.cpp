// Writes generated models, for the scripts here and for the figures in the docs.
#include <cmath>
#include <iostream>
#include <random>

#include "model.hpp"
#include "support/failure.hpp"
#include "support/files.hpp"

namespace {

using namespace viewer;
using namespace viewer::testing;

std::size_t side_for(std::size_t count) { return static_cast<std::size_t>(std::ceil(std::sqrt(count))); }

/// Nodes on a grid; node n shows mesh n % `meshes`.
Model& place_nodes(Model& model, std::size_t count, std::size_t meshes) {
  const std::size_t side = side_for(count);
  std::string nodes;
  std::string roots;
  for (std::size_t node = 0; node < count; ++node) {
    const char before = node == 0 ? '[' : ',';
    nodes += join(before, R"({"mesh":)", node % meshes, R"(,"translation":[)", node % side * 3, ',', node / side * 3,
                  ",0]}");
    roots += join(before, node);
  }
  return model.set("/nodes", nodes + ']').set("/scenes/0/nodes", roots + ']');
}

/// Squares that each have their own vertices, and so their own draw.
Model meshes(std::size_t count) {
  Model model = Model::square();
  for (std::size_t mesh = 1; mesh < count; ++mesh) {
    const std::size_t positions = model.accessor(Floats{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, float_type, "VEC3");
    model.set(join("/meshes/", mesh),
              join(R"({"primitives":[{"indices":1,"attributes":{"POSITION":)", positions, "}}]}"));
  }
  return place_nodes(model, count, count);
}

Model terrain(std::size_t triangles) {
  const auto side = static_cast<std::uint32_t>(side_for(triangles / 2) + 1);
  Floats positions;
  std::vector<std::uint32_t> indices;
  for (std::uint32_t here = 0; here < side * side; ++here) {
    const std::uint32_t row = here / side;
    const float x = static_cast<float>(here % side) / static_cast<float>(side);
    const float z = static_cast<float>(row) / static_cast<float>(side);
    positions.insert(positions.end(), {x, std::sin(x * 20) * std::cos(z * 20) / 30, z});
    if (here % side + 1 < side && row + 1 < side) {
      indices.insert(indices.end(), {here, here + side, here + 1, here + 1, here + side, here + side + 1});
    }
  }
  Model model;
  return model.attribute("POSITION", "VEC3", positions)
      .set("primitive/indices", model.accessor(indices, unsigned_int_type, "SCALAR"));
}

/// Squares that each have a JPEG of 1024x1024, which is 4 MiB once decoded.
Model textures(std::size_t count) {
  Octets texels(std::size_t{4} << 20);
  std::minstd_rand noise(count);
  for (std::size_t index = 0; index < texels.size(); ++index)
    texels[index] = (index / 16 ^ index >> 14) % 200 + index % 4 * 12 + noise() % 8;
  const std::string image = jpeg(1024, 1024, texels);
  Model model = Model::square();
  for (std::size_t mesh = 0; mesh < count; ++mesh) {
    model.set(join("/materials/", mesh, "/pbrMetallicRoughness"),
              join(R"({"metallicFactor":0,"baseColorTexture":{"index":)", model.texture(image), "}}"));
    model.set(
        join("/meshes/", mesh),
        join(R"({"primitives":[{"indices":1,"attributes":{"POSITION":0,"TEXCOORD_0":2},"material":)", mesh, "}]}"));
  }
  return place_nodes(model, count, count);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string kind = argc == 4 ? argv[1] : "";
  const std::size_t count = argc == 4 ? std::strtoull(argv[2], nullptr, 10) : 0;
  if (count == 0 || (kind != "nodes" && kind != "meshes" && kind != "triangles" && kind != "textures")) {
    std::cerr << "Usage: make_model nodes|meshes|triangles|textures COUNT FILE.glb\n";
    return 2;
  }
  Model model = kind == "meshes"      ? meshes(count)
                : kind == "triangles" ? terrain(count)
                : kind == "textures"  ? textures(count)
                                      : Model::square();
  if (kind == "nodes") place_nodes(model, count, 1);
  write_file(argv[3], model.glb());
}
