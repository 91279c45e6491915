// The meshes, materials and objects that frames are made of. The world is clip space: the camera looks along +Z at a
// box from -1 to 1 in X and Y, and from 0 to 1 in Z.
#pragma once

#include <random>

#include "frames/plan.hpp"

namespace fenceline::bench {

using Float4 = std::array<float, 4>;
using Matrix = std::array<Float4, 4>;  // by columns

inline constexpr Matrix identity{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
inline constexpr Extent small_size{256, 256};
inline constexpr Extent screen_size{1280, 720};

// The constants of a draw.
struct Object {
  Matrix model;
  Float4 tint;
  std::array<Float4, 3> lights;
};

enum class Form : std::uint8_t { pebble, fine_sphere, quad };

struct StockDesc {
  std::uint32_t meshes = 500;
  Form form = Form::pebble;
  bool two_streams = false;
  std::uint32_t materials = 200;
  bool material_blocks = false;
};

// What objects are drawn with.
struct Stock {
  std::vector<PlannedCall> meshes;
  std::vector<Index> materials;
  List<VertexStream, max_vertex_streams> streams;
};

// Adds things to a plan, the same ones in every run.
class Props {
 public:
  explicit Props(Plan& filled) : plan(filled) {}

  float between(float low, float high) { return low + (high - low) * static_cast<float>(below(4096)) / 4096; }
  std::uint32_t below(std::uint32_t count) { return random_() % count; }

  Index target(Format format, Extent size, Usage usage = Usage::target) {
    return plan.add(TextureDesc{.usage = usage, .format = format, .size = size});
  }
  Index texture();
  // A group that holds a block, both made in every frame.
  Index camera(const Matrix& view_projection = identity);
  Stock stock(const StockDesc& desc);
  // Eight pipelines that differ in their fixed state.
  std::vector<Index> pipelines(RenderPipelineDesc desc);
  // Objects of a radius, anywhere in the world.
  std::span<Object> scatter(std::uint32_t count, float radius);
  // Shares the objects out among the pipelines in order, and gives each a mesh and a material at random.
  std::vector<Batch> batches(std::span<const Object> objects, const Stock& stock, std::span<const Index> pipelines,
                             Index view);

  Plan& plan;

 private:
  PlannedCall mesh(Form form, bool two_streams);
  Index material(bool has_block);
  template <class T>
  Index buffer(Usage usage, std::vector<T> values) {
    return plan.add(BufferPlan{{.usage = usage, .data = plan.keep(std::move(values))}});
  }

  std::mt19937 random_{1};
};

}  // namespace fenceline::bench
