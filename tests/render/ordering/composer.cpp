#include "composer.hpp"

#include <algorithm>

namespace fenceline::test::ordering {
namespace {

constexpr int most_tries = 40;
constexpr std::uint32_t slow_rounds = 2000;

bool is_sink(Role role) { return role == Role::fragment_to_buffer || role == Role::fragment_to_image; }
bool needs_fragments(Role role) { return info(role).name.starts_with("fragment"); }

// Counts and depths must stay in their range, and a texture cannot be copied to itself.
bool can_copy(const Shapes& shapes, const Place& from, const Place& to) {
  const Shape& source = shapes[from.resource];
  const Shape& target = shapes[to.resource];
  if (source.is_texture() && from.resource == to.resource) return false;
  return source.kind == target.kind ||
         (source.kind != Kind::depths && target.kind != Kind::depths && target.kind != Kind::counts);
}

}  // namespace

Composer::Composer(Shapes shapes, std::uint32_t seed, std::size_t recent_steps)
    : shapes_(std::move(shapes)), random_(seed), recent_steps_(recent_steps), history_(shapes_.size()) {
  for (const RoleInfo& each : all_roles()) resources_of_role_.push_back(resources_for(each.role, each.role));
}

Place Composer::place_in(std::uint32_t resource, Role role, const std::optional<Place>& over) {
  const Shape& shape = shapes_[resource];
  const RoleInfo& about = info(role);
  const bool outside_shaders = about.actor == Actor::pass || about.actor == Actor::copy;
  const bool stretches =
      shape.is_texture() ? about.usage == Usage::sampled : about.usage == Usage::storage || about.actor == Actor::copy;
  const std::uint32_t held = over ? over->first + below(over->count) : below(shape.length);
  Place place{resource, held};
  if (stretches && one_in(2)) {
    place.first -= below(std::min(held, 1U) + 1);
    place.count = std::min(held + 1 + below(2), shape.length) - place.first;
  }
  if (shape.is_texture() && outside_shaders) place.layer = over && over->layer ? *over->layer : below(shape.layers);
  return place;
}

std::vector<std::uint32_t> Composer::resources_for(Role role, Role other) const {
  std::vector<std::uint32_t> resources;
  for (std::uint32_t resource = idle_shapes().size(); resource < shapes_.size(); ++resource) {
    if (info(role).takes(shapes_[resource]) && info(other).takes(shapes_[resource])) resources.push_back(resource);
  }
  return resources;
}

// The step that is being made counts as recent too, which is what keeps it free of races within itself.
bool Composer::is_quiet(const Use& use) const {
  if (key_place_ && overlap(*key_place_, use.place)) return false;
  const bool writes = info(use.role).writes;
  const std::vector<Past>& history = history_[use.place.resource];
  for (auto past = history.rbegin(); past != history.rend() && script_.size() - past->step <= recent_steps_; ++past) {
    if (overlap(past->use.place, use.place) && (writes || info(past->use.role).writes)) return false;
  }
  return true;
}

std::optional<Place> Composer::quiet_place(Role role, const Condition& condition) {
  const std::vector<std::uint32_t>& resources = resources_of_role_[static_cast<std::size_t>(role)];
  for (int tries = 0; tries < most_tries && !resources.empty(); ++tries) {
    const Place place = place_in(resources[below(resources.size())], role);
    if ((!condition || condition(place)) && is_quiet({role, place})) return place;
  }
  return std::nullopt;
}

void Composer::give(Command& command, const Use& use) {
  command.places[use.role] = use.place;
  history_[use.place.resource].push_back({script_.size(), use});
}

bool Composer::give_quiet(Command& command, Role role, const Condition& condition) {
  const std::optional<Place> place = quiet_place(role, condition);
  if (place) give(command, {role, *place});
  return place.has_value();
}

Command Composer::new_command() {
  return {.salt = static_cast<std::uint32_t>(random_()),
          .rounds = one_in(2) ? slow_rounds : 0,
          .points = 1 + below(24),
          .prefers_wide = one_in(4)};
}

bool Composer::fill_dispatch(Command& command) {
  if (!command.has(Role::compute_to_buffer) && !command.has(Role::compute_to_image) &&
      !(one_in(3) && give_quiet(command, Role::compute_to_image)) && !give_quiet(command, Role::compute_to_buffer))
    return false;
  for (const RoleInfo& each : all_roles()) {
    if (each.actor == Actor::dispatch && !each.writes && !command.has(each.role) && one_in(6))
      give_quiet(command, each.role);
  }
  return true;
}

bool Composer::fill_copy(Command& command) {
  if (command.has(Role::copy_source)) {
    return give_quiet(command, Role::copy_target, [&](const Place& to) { return can_copy(shapes_, *key_place_, to); });
  }
  if (!one_in(3))
    give_quiet(command, Role::copy_source, [&](const Place& from) { return can_copy(shapes_, from, *key_place_); });
  return true;
}

bool Composer::fill_targets(Command& targets, Role key) {
  const auto same_size = [&](const Place& place) {
    return targets.places.empty() || targets.places.begin()->second.first == place.first;
  };
  // A depth test could keep a fragment from its sink, or not, as the GPU likes.
  if (key != Role::depth_target && !is_sink(key) && one_in(4)) give_quiet(targets, Role::depth_target, same_size);
  const bool needs_color = targets.places.empty() || needs_fragments(key);
  if (key == Role::color_target || (!needs_color && one_in(2))) return true;
  return give_quiet(targets, Role::color_target, same_size) || !needs_color;
}

void Composer::fill_draws(Step& pass, Command keyed, Role key, const Lead& lead) {
  const bool is_of_draw = info(key).actor == Actor::draw;
  if (!is_of_draw && lead.draws == 0 && one_in(6)) return;
  for (const RoleInfo& each : all_roles()) {
    if (each.actor != Actor::draw || each.writes || keyed.has(each.role) || !one_in(12)) continue;
    if (pass.command.has(Role::color_target) || !needs_fragments(each.role)) give_quiet(keyed, each.role);
  }

  // Indirect draws never merge, and a sink each would use up the resources.
  const Role varied = is_of_draw && !is_sink(key) && key != Role::arguments ? key : Role::vertex_uniform;
  Command filler{.prefers_wide = keyed.is_wide()};
  if (lead.filler != Filler::unmergeable) filler.places = keyed.places;
  for (const Role role : {key, varied, Role::arguments}) filler.places.erase(role);
  const std::uint32_t count = lead.draws + (one_in(2) ? below(4) : 0);
  for (std::uint32_t index = 0; index < count; ++index) {
    filler.salt = random_();
    if (lead.filler == Filler::unmergeable) {
      filler.places.clear();
      filler.prefers_wide = index % 2 == 0;
      if (filler.prefers_wide) give_quiet(filler, varied);
    } else if (index == 0 || lead.filler == Filler::varied) {
      give_quiet(filler, varied);
    }
    pass.draws.push_back(filler);
  }
  pass.draws.insert(pass.draws.begin() + lead.draws, std::move(keyed));
}

bool Composer::add(const Use& key, const Lead& lead) {
  const Actor actor = info(key.role).actor;
  Step step{.actor = actor == Actor::draw ? Actor::pass : actor,
            .command = new_command(),
            .start = next_start_.value_or(one_in(3) ? Start::new_pass : Start::same_pass),
            .transient_groups = one_in(3)};
  Command draw = new_command();
  key_place_ = key.place;
  give(actor == Actor::draw ? draw : step.command, key);
  const bool filled = actor == Actor::dispatch ? fill_dispatch(step.command)
                      : actor == Actor::copy   ? fill_copy(step.command)
                                               : fill_targets(step.command, key.role);
  if (filled && step.actor == Actor::pass) fill_draws(step, std::move(draw), key.role, lead);
  key_place_.reset();
  if (!filled) {
    for (std::vector<Past>& history : history_) {
      while (!history.empty() && history.back().step == script_.size()) history.pop_back();
    }
    return false;
  }
  script_.push_back(std::move(step));
  next_start_.reset();
  return true;
}

bool Composer::add_independent(const Lead& lead) {
  for (int tries = 0; tries < most_tries; ++tries) {
    const RoleInfo& role = all_roles()[below(all_roles().size())];
    // Most roles belong to draws, and would crowd the dispatches out.
    const bool wanted = lead.draws > 0 ? role.actor == Actor::draw : role.actor != Actor::draw || one_in(3);
    if (role.actor == Actor::copy || !wanted) continue;
    const std::optional<Place> place = quiet_place(role.role);
    if (place && add({role.role, *place}, lead)) return true;
  }
  return false;
}

bool Composer::add_dependent(std::size_t steps, const Lead& lead) {
  for (int tries = 0; tries < most_tries && !script_.empty(); ++tries) {
    const Step& step = script_[script_.size() - 1 - below(std::min(steps, script_.size()))];
    const Command& command = step.draws.empty() || one_in(2) ? step.command : step.draws[below(step.draws.size())];
    if (command.places.empty()) continue;
    const auto [earlier, over] = *std::next(command.places.begin(), below(command.places.size()));
    std::vector<Role> roles;
    for (const RoleInfo& role : all_roles()) {
      if (!role.takes(shapes_[over.resource]) || !(role.writes || info(earlier).writes)) continue;
      if (role.actor != Actor::copy || one_in(3)) roles.push_back(role.role);
    }
    if (roles.empty()) continue;
    const Role role = roles[below(roles.size())];
    if (add({role, place_in(over.resource, role, over)}, lead)) return true;
  }
  return false;
}

bool Composer::add_chain(std::uint32_t resource, const std::vector<Role>& roles, std::uint32_t most_between,
                         const Lead& lead) {
  std::optional<Place> last;
  for (const Role role : roles) {
    for (std::uint32_t left = last ? below(most_between + 1) : 0; left > 0; --left) add_independent();
    last = place_in(resource, role, last);
    for (int tries = 1; !add({role, *last}, info(role).actor == Actor::draw ? lead : Lead{}); ++tries) {
      if (tries == most_tries) return false;
    }
  }
  return true;
}

Script Composer::take() {
  for (std::vector<Past>& history : history_) history.clear();
  return std::exchange(script_, {});
}

}  // namespace fenceline::test::ordering
