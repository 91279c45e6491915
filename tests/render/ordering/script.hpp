// A script is a sequence of passes, dispatches and copies, as plain data. A Composer makes one up, a Player runs it on
// a device, and a Model runs it in order on the CPU.
#pragma once

#include <map>

#include "render/helpers.hpp"

namespace fenceline::test::ordering {

inline constexpr std::uint32_t block_words = 64;  // bindings start at multiples of this
inline constexpr std::uint32_t depth_steps = 1024;
inline constexpr Usage any_buffer = Usage::vertex | Usage::index | Usage::uniform | Usage::indirect | Usage::storage;
inline constexpr Usage any_texture = Usage::sampled | Usage::target | Usage::storage;

// What a resource holds. Counts are always 1 to 4, so even stale ones are safe as indices and indirect arguments.
enum class Kind : std::uint8_t { words, counts, colors, depths };

// A buffer of so many blocks, or an 8x8 array texture of so many mips.
struct Shape {
  Kind kind{};
  Usage usage{};
  std::uint32_t length = 1;
  std::uint32_t layers = 1;

  [[nodiscard]] bool is_texture() const { return kind == Kind::colors || kind == Kind::depths; }
};
using Shapes = std::vector<Shape>;

// The resources that every list of shapes starts with. Nothing writes them, and they fill the bindings left over.
Shapes idle_shapes();
// Those, and a few of each usage that a backend may treat in its own way.
Shapes usual_shapes();

constexpr std::uint32_t side_of(std::uint32_t mip) { return 8U >> mip; }

// Some blocks of a buffer, or some mips of a texture.
struct Place {
  std::uint32_t resource = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 1;
  std::optional<std::uint32_t> layer{};  // of a target or a copy; shaders see all layers
  friend auto operator<=>(const Place&, const Place&) = default;
};
bool overlap(const Place& a, const Place& b);

// clang-format off
enum class Role : std::uint8_t {
  compute_uniform, compute_colors, compute_depths, compute_buffer, compute_image,
  workgroups, compute_to_buffer, compute_to_image,
  vertex_uniform, vertex_colors, vertex_depths, vertex_buffer, vertex_image,
  fragment_uniform, fragment_colors, fragment_depths, fragment_buffer, fragment_image,
  first_stream, second_stream, instance_stream, indices, arguments, fragment_to_buffer, fragment_to_image,
  color_target, depth_target,
  copy_source, copy_target,
};
// clang-format on

// What one stage of ordering.glsl reads.
struct Inputs {
  Role uniform, colors, depths, buffer, image;
};
inline constexpr Inputs compute_inputs{Role::compute_uniform, Role::compute_colors, Role::compute_depths,
                                       Role::compute_buffer, Role::compute_image};
inline constexpr Inputs vertex_inputs{Role::vertex_uniform, Role::vertex_colors, Role::vertex_depths,
                                      Role::vertex_buffer, Role::vertex_image};
inline constexpr Inputs fragment_inputs{Role::fragment_uniform, Role::fragment_colors, Role::fragment_depths,
                                        Role::fragment_buffer, Role::fragment_image};

// What has a role.
enum class Actor : std::uint8_t { dispatch, draw, pass, copy };

struct RoleInfo {
  Role role;
  std::string_view name;
  Actor actor;
  Usage usage;
  std::vector<Kind> kinds;
  bool writes = false;

  [[nodiscard]] bool takes(const Shape& shape) const;
};
const std::vector<RoleInfo>& all_roles();
inline const RoleInfo& info(Role role) { return all_roles()[static_cast<std::size_t>(role)]; }

// A dispatch, a draw, a copy, or the targets of a pass. A copy with no source is a write.
struct Command {
  std::map<Role, Place> places{};
  std::uint32_t salt = 0;    // decides all that is not spelled out here
  std::uint32_t rounds = 0;  // how long its shaders dawdle
  std::uint32_t points = 1;  // of a direct draw
  bool prefers_wide = false;

  [[nodiscard]] bool has(Role role) const { return places.contains(role); }
  // Its own place, or else an idle one.
  [[nodiscard]] Place operator[](Role role) const;
  // Whether it draws with the pipeline that has three streams and storage bindings.
  [[nodiscard]] bool is_wide() const;
  // For a direct draw.
  [[nodiscard]] IndirectIndexedDraw numbers() const;
  // Where in their block its indirect arguments start.
  [[nodiscard]] std::uint32_t argument_word() const { return salt % (block_words - 4); }
  [[nodiscard]] std::optional<std::uint32_t> clear_color() const;
  [[nodiscard]] std::optional<std::uint32_t> clear_depth() const;  // in depth steps
};

// What parts a step from the one before it.
enum class Start : std::uint8_t {
  same_pass,  // if both are dispatches, or both copies
  new_pass,
  other_recording,  // moves to a recording that will be appended, or back from it
  new_submit,
};

struct Step {
  Actor actor{};  // never a draw
  Command command{};
  std::vector<Command> draws{};
  Start start = Start::same_pass;
  bool transient_groups = false;
};
using Script = std::vector<Step>;

// How many words a copy or a write moves. Textures give and take a square at their top left.
std::uint32_t copied_words(const Shapes& shapes, const Command& copy);
// Values that a resource of this kind may hold; depths are in steps.
Words made_up(Kind kind, std::uint32_t count, std::uint32_t seed);

// The contents of a whole buffer, or of one mip of one layer.
using Contents = std::map<Place, Words>;
Contents first_contents(const Shapes& shapes);

std::string describe(const Place& place);
// The last steps, a line each.
std::string describe(const Script& script);

}  // namespace fenceline::test::ordering
