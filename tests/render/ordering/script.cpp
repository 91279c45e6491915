#include "script.hpp"

#include <algorithm>
#include <random>
#include <set>

namespace fenceline::test::ordering {

Shapes idle_shapes() {
  return {{Kind::words, Usage::vertex | Usage::uniform},
          {Kind::words, Usage::storage},
          {Kind::colors, Usage::sampled},
          {Kind::colors, Usage::storage},
          {Kind::depths, Usage::sampled}};
}

Shapes usual_shapes() {
  Shapes shapes = idle_shapes();
  shapes.insert(shapes.end(), {{Kind::words, any_buffer, 12},
                               {Kind::words, any_buffer, 6},
                               {Kind::words, Usage::storage, 6},
                               {Kind::words, Usage::vertex | Usage::uniform, 3},
                               {Kind::counts, any_buffer, 8},
                               {Kind::counts, Usage::index | Usage::indirect, 2},
                               {Kind::colors, Usage::target | Usage::sampled, 3, 2},
                               {Kind::colors, Usage::target | Usage::sampled, 2, 3},
                               {Kind::colors, Usage::target | Usage::sampled},
                               {Kind::colors, any_texture, 3, 2},
                               {Kind::colors, Usage::storage | Usage::sampled, 3},
                               {Kind::colors, Usage::target, 2, 2},
                               {Kind::colors, Usage::sampled, 2},
                               {Kind::depths, Usage::target | Usage::sampled, 3, 2},
                               {Kind::depths, Usage::target | Usage::sampled},
                               {Kind::depths, Usage::target, 2}});
  return shapes;
}

bool overlap(const Place& a, const Place& b) {
  return a.resource == b.resource && a.first < b.first + b.count && b.first < a.first + a.count &&
         (!a.layer || !b.layer || a.layer == b.layer);
}

bool RoleInfo::takes(const Shape& shape) const {
  return (usage == Usage::none || has(shape.usage, usage)) && std::ranges::count(kinds, shape.kind) > 0;
}

const std::vector<RoleInfo>& all_roles() {
  using enum Kind;
  constexpr bool writes = true;
#define ROLE(name, actor, usage, ...)                          \
  {                                                            \
    Role::name, #name, Actor::actor, Usage::usage, __VA_ARGS__ \
  }
  static const std::vector<RoleInfo> roles{
      ROLE(compute_uniform, dispatch, uniform, {words, counts}),
      ROLE(compute_colors, dispatch, sampled, {colors}),
      ROLE(compute_depths, dispatch, sampled, {depths}),
      ROLE(compute_buffer, dispatch, storage, {words, counts}),
      ROLE(compute_image, dispatch, storage, {colors}),
      ROLE(workgroups, dispatch, indirect, {counts}),
      ROLE(compute_to_buffer, dispatch, storage, {words, counts}, writes),
      ROLE(compute_to_image, dispatch, storage, {colors}, writes),
      ROLE(vertex_uniform, draw, uniform, {words, counts}),
      ROLE(vertex_colors, draw, sampled, {colors}),
      ROLE(vertex_depths, draw, sampled, {depths}),
      ROLE(vertex_buffer, draw, storage, {words, counts}),
      ROLE(vertex_image, draw, storage, {colors}),
      ROLE(fragment_uniform, draw, uniform, {words, counts}),
      ROLE(fragment_colors, draw, sampled, {colors}),
      ROLE(fragment_depths, draw, sampled, {depths}),
      ROLE(fragment_buffer, draw, storage, {words, counts}),
      ROLE(fragment_image, draw, storage, {colors}),
      ROLE(first_stream, draw, vertex, {words, counts}),
      ROLE(second_stream, draw, vertex, {words, counts}),
      ROLE(instance_stream, draw, vertex, {words, counts}),
      ROLE(indices, draw, index, {counts}),
      ROLE(arguments, draw, indirect, {counts}),
      ROLE(fragment_to_buffer, draw, storage, {words}, writes),
      ROLE(fragment_to_image, draw, storage, {colors}, writes),
      ROLE(color_target, pass, target, {colors}, writes),
      ROLE(depth_target, pass, target, {depths}, writes),
      ROLE(copy_source, copy, none, {words, counts, colors, depths}),
      ROLE(copy_target, copy, none, {words, counts, colors, depths}, writes),
  };
#undef ROLE
  return roles;
}

Place Command::operator[](Role role) const {
  if (const auto found = places.find(role); found != places.end()) return found->second;
  static const std::vector<Place> idle_places = [] {
    const Shapes idle = idle_shapes();
    std::vector<Place> found;
    for (const RoleInfo& each : all_roles()) {
      const auto shape = std::ranges::find_if(idle, [&](const Shape& candidate) { return each.takes(candidate); });
      found.push_back({static_cast<std::uint32_t>(shape - idle.begin())});
    }
    return found;
  }();
  return idle_places[static_cast<std::size_t>(role)];
}

bool Command::is_wide() const {
  return prefers_wide || std::ranges::any_of(places, [](const auto& use) {
           const Role role = use.first;
           return info(role).usage == Usage::storage || role == Role::second_stream || role == Role::instance_stream;
         });
}

IndirectIndexedDraw Command::numbers() const {
  // More indices would name all four vertices, whatever they were.
  return {.count = has(Role::indices) ? std::min(points, 3U) : points,
          .instances = 1 + (salt >> 8) % 2,
          .first = (salt >> 10) % 8,
          .base_vertex = static_cast<std::int32_t>(has(Role::indices) ? (salt >> 13) % 8 : 0),
          .first_instance = (salt >> 16) % 4};
}

std::optional<std::uint32_t> Command::clear_color() const {
  return (salt >> 8) % 3 == 0 ? std::optional(salt) : std::nullopt;
}

std::optional<std::uint32_t> Command::clear_depth() const {
  return (salt >> 16) % 2 == 0 ? std::optional(depth_steps - salt % 256) : std::nullopt;
}

std::uint32_t copied_words(const Shapes& shapes, const Command& copy) {
  std::uint32_t least = UINT32_MAX;
  for (const auto& [_, place] : copy.places) {
    const std::uint32_t side = shapes[place.resource].is_texture() ? side_of(place.first) : 0;
    least = std::min(least, side != 0 ? side * side : place.count * block_words);
  }
  return least;
}

Words made_up(Kind kind, std::uint32_t count, std::uint32_t seed) {
  std::minstd_rand random(seed);
  Words words(count);
  for (std::uint32_t& word : words) {
    word = random();
    if (kind == Kind::counts) word = word % 4 + 1;
    if (kind == Kind::depths) word %= depth_steps;
  }
  return words;
}

Contents first_contents(const Shapes& shapes) {
  Contents contents;
  for (std::uint32_t resource = 0; resource < shapes.size(); ++resource) {
    const Shape& shape = shapes[resource];
    const auto add = [&](const Place& place, std::uint32_t words) {
      contents.emplace(place, made_up(shape.kind, words, contents.size() + 1));
    };
    if (!shape.is_texture()) add({resource, 0, shape.length}, shape.length * block_words);
    for (std::uint32_t mip = 0; shape.is_texture() && mip < shape.length; ++mip) {
      for (std::uint32_t layer = 0; layer < shape.layers; ++layer)
        add({resource, mip, 1, layer}, side_of(mip) * side_of(mip));
    }
  }
  return contents;
}

std::string describe(const Place& place) {
  using std::to_string;
  return "#" + to_string(place.resource) + "[" + to_string(place.first) + "+" + to_string(place.count) + "]" +
         (place.layer ? " layer " + to_string(*place.layer) : "");
}

std::string describe(const Script& script) {
  constexpr std::size_t most_steps = 60;
  constexpr std::size_t most_uses = 12;
  constexpr std::array starts{"", " (new pass)", " (other recording)", " (new submit)"};
  std::string text;
  for (std::size_t index = script.size() - std::min(script.size(), most_steps); index < script.size(); ++index) {
    const Step& step = script[index];
    text += "\n" + std::to_string(index) + starts[static_cast<std::size_t>(step.start)] + ":";
    std::set<std::pair<Role, Place>> told;
    const auto tell = [&](const Command& command, const std::string& suffix) {
      for (const auto& [role, place] : command.places) {
        if (told.size() == most_uses || !told.emplace(role, place).second) continue;
        text.append(" ").append(info(role).name).append(" ").append(describe(place)).append(suffix).append(";");
      }
    };
    tell(step.command, "");
    // From the end, where the draw that matters is.
    for (std::size_t draw = step.draws.size(); draw > 0; --draw)
      tell(step.draws[draw - 1], " in draw " + std::to_string(draw));
  }
  return text;
}

}  // namespace fenceline::test::ordering
