#include "scene/built_in.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/constants.hpp>

namespace viewer {

namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr float turn = glm::two_pi<float>();
constexpr float dais_radius = 4;
constexpr int post_count = 44;

// Textures.

Image paint(std::string name, std::uint32_t side, bool srgb, std::function<vec3(vec2)> color_at) {
  return {std::move(name), {side, side}, srgb, [side, color_at = std::move(color_at)] {
            Blob texels(std::size_t{4} * side * side);
            std::uint8_t* out = texels.data();
            for (std::uint32_t y = 0; y < side; ++y) {
              for (std::uint32_t x = 0; x < side; ++x) {
                const vec3 color = color_at((vec2(x, y) + 0.5F) / static_cast<float>(side));
                for (const float value : {color.r, color.g, color.b, 1.0F}) {
                  *out++ = static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0F, 1.0F) * 255));
                }
              }
            }
            return texels;
          }};
}

Image normals_of(std::string name, std::uint32_t side, float (*height)(vec2)) {
  return paint(std::move(name), side, false, [height, step = 1.0F / static_cast<float>(side)](vec2 uv) {
    const float here = height(uv);
    return glm::normalize(vec3(here - height(uv + vec2(step, 0)), height(uv + vec2(0, step)) - here, step)) * 0.5F +
           0.5F;
  });
}

/// 0 on the joints of a square tile, and 0.5 in its middle.
float from_joint(vec2 uv) {
  const vec2 inside = 0.5F - glm::abs(glm::fract(uv) - 0.5F);
  return std::min(inside.x, inside.y);
}

float tile_height(vec2 uv) { return 0.02F * glm::smoothstep(0.005F, 0.05F, from_joint(uv)); }

float dimple_height(vec2 uv) { return 0.11F * glm::smoothstep(0.0F, 0.48F, glm::length(glm::fract(uv) - 0.5F)); }

// Shapes.

/// A surface over the unit square. Seen from the front, u runs to the right and v down.
struct Patch {
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;
  std::function<vec3(vec2)> point;
  vec2 repeats{1};
};

vec3 around(float share, float radius, float height) {
  return {radius * std::sin(share * turn), height, radius * std::cos(share * turn)};
}

/// Turns an outline of (radius, height), given from the top down, about the vertical.
Patch lathe(std::uint32_t columns, std::uint32_t rows, std::function<vec2(float)> outline, vec2 repeats = vec2(1)) {
  return {columns, rows,
          [outline = std::move(outline)](vec2 uv) {
            const vec2 at = outline(uv.y);
            return around(uv.x, at.x, at.y);
          },
          repeats};
}

Patch band(std::uint32_t columns, vec2 top, vec2 bottom, vec2 repeats = vec2(1)) {
  return lathe(columns, 1, [=](float v) { return glm::mix(top, bottom, v); }, repeats);
}

Patch ring(float radius, float height, float thickness) {
  return lathe(
      96, 8, [=](float v) { return vec2(radius, height) + thickness * vec2(std::sin(v * turn), std::cos(v * turn)); });
}

Patch sphere(std::uint32_t columns) {
  return lathe(columns, columns / 2, [](float v) { return vec2(std::sin(v * turn / 2), std::cos(v * turn / 2)); },
               {28, 14});
}

Patch knot() {
  const auto path = [](float share) {
    const float t = share * turn;
    return vec3(std::sin(t) + 2 * std::sin(2 * t), std::cos(t) - 2 * std::cos(2 * t), -1.0F * std::sin(3 * t)) * 0.39F;
  };
  return {200, 20, [path](vec2 uv) {
            const vec3 forward = glm::normalize(path(uv.x + 0.002F) - path(uv.x - 0.002F));
            const vec3 side = glm::normalize(glm::cross(forward, vec3(0, 0, 1)));
            const vec3 out = side * std::cos(uv.y * turn) + glm::cross(forward, side) * std::sin(uv.y * turn);
            return path(uv.x) + 0.2F * out;
          }};
}

glm::mat4 place(vec3 position, vec3 scale) { return glm::scale(glm::translate(glm::mat4(1), position), scale); }

class Builder {
 public:
  Map map(Image image, std::uint32_t uv_set = 0) {
    scene.images.push_back(std::move(image));
    return {.image = static_cast<std::uint32_t>(scene.images.size() - 1), .uv_set = uv_set};
  }

  /// The second UV set maps the dais from above.
  Primitive shape(const std::string& name, const Patch& patch) {
    VertexArray& array = scene.vertex_arrays.emplace_back(VertexArray{name + " vertices", {}, {}});
    IndexArray& list = scene.index_arrays.emplace_back(IndexArray{name + " indices", {}});
    constexpr float step = 0.001F;
    for (std::uint32_t row = 0; row <= patch.rows; ++row) {
      for (std::uint32_t column = 0; column <= patch.columns; ++column) {
        const vec2 uv = vec2(column, row) / vec2(patch.columns, patch.rows);
        const vec2 inner(uv.x, std::clamp(uv.y, step, 1 - step));  // a pole has no tangent of its own
        const vec3 along = patch.point(inner + vec2(step, 0)) - patch.point(inner - vec2(step, 0));
        const vec3 down = patch.point(inner + vec2(0, step)) - patch.point(inner - vec2(0, step));
        Vertex vertex{.position = patch.point(uv)};
        vertex.uv = {uv * patch.repeats, vec2(vertex.position.x, vertex.position.z) / (2 * dais_radius) + 0.5F};
        vertex.set_normal(glm::cross(down, along));
        vertex.set_tangent(along, 1);
        array.bounds.add(vertex.position);
        const auto here = static_cast<std::uint32_t>(array.vertices.size());
        const std::uint32_t below = here + patch.columns + 1;
        if (row < patch.rows && column < patch.columns) {
          list.indices.insert(list.indices.end(), {here, below, here + 1, here + 1, below, below + 1});
        }
        array.vertices.push_back(vertex);
      }
    }
    const auto index = static_cast<std::uint32_t>(scene.vertex_arrays.size() - 1);
    return {.vertices = index, .indices = index};
  }

  void add(Primitive primitive, const Material& material, std::vector<Instance> instances = {Instance()}) {
    primitive.material = static_cast<std::uint32_t>(scene.materials.size());
    scene.materials.push_back(material);
    scene.meshes.push_back({{primitive}, std::move(instances)});
  }

  Scene scene;
};

Material plastic(vec3 color, float roughness) {
  return {.base_color = {color, 1}, .metallic = 0, .roughness = roughness};
}
Material metal(vec3 color, float roughness) {
  return {.base_color = {color, 1}, .metallic = 0.88F, .roughness = roughness};
}
Material glow(vec3 light) { return {.base_color = {0.02, 0.02, 0.02, 1}, .emissive = light, .metallic = 0}; }

constexpr vec3 cyan(0.02F, 1.2F, 2.6F);
constexpr vec3 violet(0.9F, 0.12F, 2.6F);
constexpr vec3 amber(4.5F, 0.75F, 0.02F);
constexpr vec3 gold(1.6F, 0.76F, 0.13F);

/// x, z and radius.
constexpr vec3 balls[] = {
    {-1.75, 1.65, 0.56}, {2.25, 0.55, 0.62}, {0.55, 2.35, 0.40}, {1.85, 2.0, 0.25}, {-2.2, -0.5, 0.42}};

void add_dais(Builder& builder) {
  Material tiles = plastic(vec3(1), 0.42F);
  tiles.maps[base_color_map] = builder.map(paint("tile colour", 256, true, [](vec2 uv) {
    const bool odd = (uv.x < 0.5F) != (uv.y < 0.5F);
    return glm::mix(vec3(0.1F), odd ? vec3(0.50F, 0.52F, 0.57F) : vec3(0.41F, 0.43F, 0.49F),
                    glm::smoothstep(0.004F, 0.016F, from_joint(uv * 2.0F)));
  }));
  tiles.maps[normal_map] = builder.map(normals_of("tile normals", 128, tile_height));
  tiles.maps[normal_map]->transform = glm::mat3x2(2);
  tiles.maps[occlusion_map] =
      builder.map(paint("dais occlusion", 128, false,
                        [](vec2 uv) {
                          const vec2 at = (uv - 0.5F) * (2 * dais_radius);
                          float open = glm::smoothstep(0.9F, 1.7F, glm::length(at));
                          for (const vec3 ball : balls)
                            open *= 1 - std::pow(ball.z / glm::length(vec3(at - vec2(ball), ball.z)), 3.0F);
                          return vec3(open);
                        }),
                  1);
  tiles.emissive = cyan * 0.22F;
  tiles.maps[emissive_map] = builder.map(
      paint("dais glow", 128, true,
            [](vec2 uv) { return vec3(std::exp(-2.6F * std::abs(glm::length(uv - 0.5F) * 2 * dais_radius - 1.2F))); }),
      1);
  builder.add(
      builder.shape("dais", lathe(96, 10, [](float v) { return vec2(glm::mix(1.0F, dais_radius, v), 0); }, {16, 2.5})),
      tiles);

  const Material slate = plastic({0.035F, 0.042F, 0.06F}, 0.35F);
  builder.add(builder.shape("dais wall", band(96, {dais_radius, 0}, {dais_radius, -0.36})), slate);
  builder.add(builder.shape("dais rim", ring(dais_radius, -0.02F, 0.05F)), metal(gold, 0.4F));
  builder.add(builder.shape("dais light", ring(dais_radius, -0.24F, 0.018F)), glow(cyan));
  builder.add(builder.shape("plinth wall", band(64, {1.1, 0.22}, {1.18, 0})), slate);
  builder.add(builder.shape("plinth", band(64, {0, 0.22}, {1.1, 0.22})), slate);
  builder.add(builder.shape("plinth light", ring(1.19F, 0.02F, 0.03F)), glow(cyan * 1.5F));
}

/// Its lamps run from cyan through violet to amber.
void add_fence(Builder& builder) {
  const auto top_at = [](float share) {
    return around(0.84F - 0.62F * share, 3.55F, 0.3F + 1.15F * std::pow(std::sin(share * turn * 0.44F + 0.1F), 2.0F));
  };
  const Primitive lamp = builder.shape("lamp", sphere(12));
  std::vector<Instance> posts;
  for (int post = 0; post < post_count; ++post) {
    const float share = static_cast<float>(post) / (post_count - 1);
    const vec3 top = top_at(share);
    posts.push_back({place({top.x, 0, top.z}, {1, top.y, 1})});
    const vec3 light = glm::mix(glm::mix(cyan, violet, glm::smoothstep(0.1F, 0.6F, share)), amber,
                                glm::smoothstep(0.55F, 1.0F, share));
    builder.add(lamp, glow(light), {{place(top + vec3(0, 0.05F, 0), vec3(0.088F))}});
  }
  builder.add(builder.shape("post", band(12, {0.042, 1}, {0.062, 0})), plastic({0.82F, 0.82F, 0.84F}, 0.45F), posts);
}

void add_ornaments(Builder& builder) {
  const glm::mat4 upright = glm::rotate(place({0, 1.66F, 0}, vec3(1.05F)), 0.42F, {0, 1, 0});
  builder.add(builder.shape("knot", knot()), metal(gold, 0.3F), {{upright}});

  Material hammered = metal({1.5F, 0.46F, 0.2F}, 0.34F);
  hammered.maps[normal_map] = builder.map(normals_of("dimple normals", 64, dimple_height));
  const Material materials[] = {plastic({0.0F, 0.22F, 0.42F}, 0.24F), hammered, plastic({0.72F, 0.025F, 0.03F}, 0.26F),
                                metal({1.3F, 1.3F, 1.3F}, 0.22F), plastic({0.85F, 0.82F, 0.75F}, 0.5F)};
  const Primitive ball = builder.shape("ball", sphere(48));
  for (std::size_t index = 0; index < std::size(balls); ++index) {
    const vec3 at = balls[index];
    builder.add(ball, materials[index], {{place({at.x, at.z, at.y}, vec3(at.z))}});
  }
}

}  // namespace

Scene built_in_scene() {
  Builder builder;
  add_dais(builder);
  add_fence(builder);
  add_ornaments(builder);
  return std::move(builder.scene);
}

}  // namespace viewer
