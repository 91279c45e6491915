#include "model.hpp"

#include <cmath>

namespace fenceline::test::ordering {
namespace {

std::uint32_t stir(std::uint32_t value, std::uint32_t more) {
  value = (value ^ more) * 0x9e3779b1U + 1;
  return value ^ (value >> 15);
}

std::uint32_t dawdle(const Command& command) {
  std::uint32_t turn = command.salt;
  for (std::uint32_t done = 0; done < command.rounds; ++done) turn = stir(turn, done);
  return turn >> 8;
}

}  // namespace

void Model::run(const Script& script) {
  for (const Step& step : script) {
    if (step.actor == Actor::dispatch) dispatch(step.command);
    if (step.actor == Actor::pass) render(step);
    if (step.actor == Actor::copy) copy(step.command);
  }
}

std::uint32_t Model::size(const Place& place) const {
  const Shape& shape = shapes_[place.resource];
  if (!shape.is_texture()) return place.count * block_words;
  return side_of(place.first) * side_of(place.first) * (place.layer ? 1 : shape.layers);
}

std::uint32_t& Model::word(const Place& place, std::uint32_t index) {
  const Shape& shape = shapes_[place.resource];
  index %= size(place);
  if (!shape.is_texture()) return contents_.at({place.resource, 0, shape.length}).at(place.first * block_words + index);
  const std::uint32_t area = side_of(place.first) * side_of(place.first);
  return contents_.at({place.resource, place.first, 1, place.layer.value_or(index / area)}).at(index % area);
}

std::uint32_t Model::gather(const Command& command, const Inputs& inputs, bool wide, std::uint32_t turn,
                            std::uint32_t lane) {
  const std::uint32_t at = turn + lane;
  std::uint32_t value = stir(turn, word(command[inputs.uniform], at));
  for (const Place& mips : {command[inputs.colors], command[inputs.depths]})
    value = stir(value, word({mips.resource, mips.first + turn % mips.count}, at));
  if (!wide) return value;
  return stir(stir(value, word(command[inputs.buffer], at)), word(command[inputs.image], at));
}

void Model::dispatch(const Command& command) {
  const auto count = [&](std::uint32_t axis) {
    return command.has(Role::workgroups) ? word(command[Role::workgroups], command.argument_word() + axis) : 1;
  };
  const std::uint32_t workgroups = count(0) + 8 * count(1) + 64 * count(2);
  const std::uint32_t turn = dawdle(command);
  const Place sink = command[command.has(Role::compute_to_image) ? Role::compute_to_image : Role::compute_to_buffer];
  for (std::uint32_t lane = 0; lane < size(sink); ++lane) {
    std::uint32_t& value = word(sink, lane);
    value = stir(stir(gather(command, compute_inputs, true, turn, lane), value), workgroups);
    if (shapes_[sink.resource].kind == Kind::counts) value = value % 4 + 1;
  }
}

void Model::render(const Step& pass) {
  const Command& targets = pass.command;
  for (const auto& [role, place] : targets.places) {
    const auto clear = role == Role::color_target ? targets.clear_color() : targets.clear_depth();
    for (std::uint32_t pixel = 0; clear && pixel < size(place); ++pixel) word(place, pixel) = *clear;
  }
  for (const Command& command : pass.draws) draw(targets, command);
}

void Model::draw(const Command& targets, const Command& command) {
  const bool indexed = command.has(Role::indices);
  IndirectIndexedDraw numbers = command.numbers();
  if (command.has(Role::arguments)) {
    const auto at = [&](std::uint32_t field) {
      return word(command[Role::arguments], command.argument_word() + field);
    };
    numbers = {at(0), at(1), at(2), static_cast<std::int32_t>(indexed ? at(3) : 0), at(indexed ? 4 : 3)};
  }
  const std::uint32_t turn = dawdle(command);
  for (std::uint32_t instance = 0; instance < numbers.instances; ++instance) {
    for (std::uint32_t point = numbers.first; point < numbers.first + numbers.count; ++point) {
      const std::uint32_t vertex = indexed ? word(command[Role::indices], point) + numbers.base_vertex : point;
      shade(targets, command, turn, vertex, numbers.first_instance + instance);
    }
  }
}

void Model::shade(const Command& targets, const Command& command, std::uint32_t turn, std::uint32_t vertex,
                  std::uint32_t instance) {
  const bool wide = command.is_wide();
  const std::uint32_t pixel = (command.salt % 64 + vertex + 8 * instance) % size(targets.places.begin()->second);
  std::uint32_t value = gather(command, vertex_inputs, wide, turn, pixel);
  value = stir(value, word(command[Role::first_stream], vertex));
  if (wide) {
    value = stir(value, word(command[Role::second_stream], vertex));
    value = stir(value, word(command[Role::instance_stream], instance));
  }

  if (targets.has(Role::depth_target)) {
    std::uint32_t& stored = word(targets[Role::depth_target], pixel);
    const std::uint32_t depth = value % (depth_steps - 1) + 1;
    if (depth > stored) return;
    stored = depth;
  }
  if (!targets.has(Role::color_target)) return;
  value = stir(gather(command, fragment_inputs, wide, turn, pixel), value);
  word(targets[Role::color_target], pixel) = value;
  if (command.has(Role::fragment_to_buffer)) word(command[Role::fragment_to_buffer], turn + pixel) += value;
  if (command.has(Role::fragment_to_image)) word(command[Role::fragment_to_image], turn + pixel) = turn;
}

void Model::copy(const Command& command) {
  const std::uint32_t count = copied_words(shapes_, command);
  const auto side = static_cast<std::uint32_t>(std::sqrt(count));
  const auto at = [&](const Place& place, std::uint32_t index) -> std::uint32_t& {
    if (!shapes_[place.resource].is_texture()) return word(place, index);
    return word(place, index / side * side_of(place.first) + index % side);
  };
  const Place target = command[Role::copy_target];
  const Words written = made_up(shapes_[target.resource].kind, count, command.salt);
  for (std::uint32_t index = 0; index < count; ++index)
    at(target, index) = command.has(Role::copy_source) ? at(command[Role::copy_source], index) : written[index];
}

}  // namespace fenceline::test::ordering
