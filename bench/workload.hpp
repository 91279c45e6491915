// What every subject draws. Each draw writes the tags of its texture, its buffer and its constants to its own pixel.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace fenceline::bench {

inline constexpr std::uint32_t target_side = 128;
inline constexpr std::uint32_t upload_side = 64;
inline constexpr std::uint32_t lasting_count = 256;  // of meshes, and of textures

struct Vertex {
  float x;
  float y;
  std::uint32_t tag;
  std::uint32_t unused;
};
using Mesh = std::array<Vertex, 16>;  // 256 bytes, of which one triangle is drawn

struct Constants {
  std::uint32_t pixel;
  std::uint32_t tag;
  std::array<std::uint32_t, 14> rest;
};

using Pixel = std::array<std::uint32_t, 4>;

enum class Kind : std::uint8_t { draws, buffers, textures, empty };

// One draw. In `buffers` its mesh is made for it and then dropped, and in `textures` its texture.
struct Item {
  std::uint32_t mesh;
  std::uint32_t texture;
  std::uint32_t buffer_bytes;
  std::uint32_t width;
  std::uint32_t height;
};

struct Workload {
  std::string name;
  Kind kind{};
  std::uint32_t count = 0;
  bool as_list = false;
  bool staged = false;
  bool sizes_repeat = true;
};

// The data of a workload, frame by frame.
class Scene {
 public:
  explicit Scene(Workload what);

  // Not timed.
  void start_frame(std::uint32_t number);

  // These views last until the next call.
  const Mesh& lasting_mesh(std::uint32_t index) { return mesh_with(mesh_tag(index)); }
  const Mesh& new_mesh(std::uint32_t item) { return mesh_with(new_tag(item)); }
  const std::vector<std::uint32_t>& lasting_texels(std::uint32_t index) { return texels_with(texture_tag(index)); }
  const std::vector<std::uint32_t>& new_texels(std::uint32_t item) { return texels_with(new_tag(item)); }

  [[nodiscard]] std::vector<Pixel> expected_picture() const;

  const Workload workload;
  std::vector<Item> items;
  std::vector<Constants> constants;

 private:
  static std::uint32_t mesh_tag(std::uint32_t index) { return 1000 + index; }
  static std::uint32_t texture_tag(std::uint32_t index) { return 2000 + index; }
  // Another in every frame, so that stale memory fails the check.
  [[nodiscard]] std::uint32_t new_tag(std::uint32_t item) const { return (frame_ + 1) << 20 | item; }

  const Mesh& mesh_with(std::uint32_t tag) {
    mesh_[0].tag = mesh_[1].tag = mesh_[2].tag = tag;
    return mesh_;
  }
  const std::vector<std::uint32_t>& texels_with(std::uint32_t tag) {
    texels_[0] = tag;
    return texels_;
  }

  std::uint32_t frame_ = 0;
  Mesh mesh_{{{0.1F, 0.1F}, {1.3F, 0.1F}, {0.1F, 1.3F}}};
  std::vector<std::uint32_t> texels_ = std::vector<std::uint32_t>(upload_side * upload_side);
};

}  // namespace fenceline::bench
