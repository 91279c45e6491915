// The libFuzzer target: any bytes give a Failure, or a scene that is safe to draw. See docs/viewer.md.
#include <algorithm>
#include <cstdlib>

#include "gltf/load.hpp"

namespace {

using namespace viewer;

void require(bool holds) {
  if (!holds) std::abort();
}

void check_scene(const Scene& scene) {
  for (const Mesh& mesh : scene.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      const std::size_t vertices = scene.vertex_arrays.at(primitive.vertices).vertices.size();
      for (const std::optional<Map>& map : scene.materials.at(primitive.material).maps) {
        require(!map || (map->image < scene.images.size() && map->uv_set < 2));
      }
      if (!primitive.indices) continue;
      for (const std::uint32_t index : scene.index_arrays.at(*primitive.indices).indices) require(index < vertices);
    }
  }
  require(scene.bounds().radius() > 0);
  for (const Image& image : scene.images) require(image.decode().size() == 4ULL * image.size.width * image.size.height);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // Small, so that the fuzzer sees any allocation that escapes them.
  constexpr gltf::Limits limits{.geometry_bytes = 1 << 22,
                                .texture_bytes = 1 << 22,
                                .implicit_elements = 1 << 14,
                                .instances = 1 << 12,
                                .drawn_vertices = 1 << 20};
  const Blob file(size);
  std::copy_n(data, size, file.data());
  try {
    Progress progress;
    check_scene(gltf::load(file, std::nullopt, progress, limits));
  } catch (const Failure&) {
    return 0;
  }
  return 0;
}
