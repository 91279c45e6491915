#include "player.hpp"

#include <bit>
#include <cmath>
#include <ordering.comp.hpp>
#include <ordering.frag.hpp>
#include <ordering.vert.hpp>
#include <to_buffer/ordering.frag.hpp>
#include <to_image/ordering.comp.hpp>
#include <to_image/ordering.frag.hpp>
#include <wide/ordering.frag.hpp>
#include <wide/ordering.vert.hpp>

namespace fenceline::test::ordering {
namespace {

constexpr std::uint64_t word_bytes = 4;
constexpr std::uint64_t block_bytes = block_words * word_bytes;

// As in ordering.glsl.
struct Constants {
  std::uint32_t salt = 0;
  std::uint32_t rounds = 0;
  std::uint32_t side = 0;
  std::uint32_t makes_counts = 0;
};

float depth_of(std::uint32_t steps) { return static_cast<float>(steps) / depth_steps; }

Words to_device(Kind kind, Words words) {
  if (kind != Kind::depths) return words;
  for (std::uint32_t& word : words) word = std::bit_cast<std::uint32_t>(depth_of(word));
  return words;
}

Words from_device(Kind kind, Words words) {
  if (kind != Kind::depths) return words;
  for (std::uint32_t& word : words) word = std::lround(std::bit_cast<float>(word) * depth_steps);
  return words;
}

}  // namespace

Player::Player(Device& device, Shapes shapes) : device_(device), shapes_(std::move(shapes)) {
  std::vector<Words> data(shapes_.size());
  for (const auto& [place, words] : first_contents(shapes_))
    data[place.resource].insert(data[place.resource].end(), words.begin(), words.end());
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    const Shape& shape = shapes_[index];
    const std::string name = "#" + std::to_string(index);
    const Words words = to_device(shape.kind, data[index]);
    Resource& resource = resources_.emplace_back();
    if (!shape.is_texture()) {
      resource.buffer = device.create_buffer({.name = name, .usage = shape.usage, .data = words}).value();
      continue;
    }
    const TextureDesc desc{.name = name,
                           .usage = shape.usage,
                           .format = shape.kind == Kind::depths ? Format::depth32_float : Format::r32_uint,
                           .size = {side_of(0), side_of(0)},
                           .type = TextureType::array,
                           .layers = shape.layers,
                           .mips = shape.length,
                           .data = words};
    resource.texture = device.create_texture(desc).value();
  }
}

void Player::run(const Script& script) {
  whole_ = {device_.begin_commands().value()};
  for (auto first = script.begin(), end = first; first != script.end(); first = end) {
    const auto joins = [&](const Step& step) {
      return step.actor == first->actor && step.actor != Actor::pass && step.start == Start::same_pass;
    };
    end = std::find_if_not(first + 1, script.end(), joins);
    start(first->start);
    record({first, end});
  }
  append_part();
  std::exchange(whole_, {})->commands.submit().value();
}

Contents Player::contents() {
  std::map<Place, Readback> readbacks;
  Contents contents = first_contents(shapes_);
  Commands commands = device_.begin_commands().value();
  commands.copy([&](CopyPass& pass) {
    for (const auto& [place, _] : contents) {
      const Resource& resource = resources_[place.resource];
      readbacks[place] =
          resource.buffer ? pass.read(resource.buffer) : pass.read(resource.texture, {place.first, *place.layer});
    }
  });
  commands.submit().value();
  for (auto& [place, words] : contents)
    words = from_device(shapes_[place.resource].kind, readbacks[place].wait_as<std::uint32_t>().value());
  return contents;
}

void Player::start(Start how) {
  if (how == Start::other_recording && !part_) {
    part_ = {device_.begin_commands("part").value()};
  } else if (how == Start::other_recording) {
    append_part();
  } else if (how == Start::new_submit) {
    append_part();
    whole_->commands.submit().value();
    whole_ = {device_.begin_commands().value()};
  }
}

void Player::append_part() {
  if (part_) whole_->commands.append(std::move(std::exchange(part_, {})->commands));
}

void Player::record(std::span<const Step> pass) {
  if (pass[0].actor == Actor::pass) return render(pass[0]);
  if (pass[0].actor == Actor::copy) {
    return recording().commands.copy([&](CopyPass& copies) {
      for (const Step& step : pass) copy(copies, step.command);
    });
  }
  recording().commands.compute("ordering", [&](ComputePass& dispatches) {
    for (const Step& step : pass) dispatch(dispatches, step);
  });
}

void Player::dispatch(ComputePass& pass, const Step& step) {
  using enum Role;
  const Command& command = step.command;
  const Role sink = command.has(compute_to_image) ? compute_to_image : compute_to_buffer;
  const Constants constants{command.salt, command.rounds, 0, shapes_[command[sink].resource].kind == Kind::counts};
  Dispatch dispatch{.pipeline = compute_pipeline(sink == compute_to_image), .constants = constants};
  dispatch.groups[0] = group(step, command, {compute_uniform, compute_colors, compute_depths});
  dispatch.groups[2] = group(step, command, {compute_buffer, compute_image});
  dispatch.groups[3] = group(step, command, {sink});
  if (command.has(workgroups)) dispatch.indirect = slice(command[workgroups], command.argument_word());
  pass.dispatch(dispatch);
}

void Player::render(const Step& step) {
  const Command& targets = step.command;
  std::vector<ColorTarget> colors;
  DepthTarget depth;
  for (const auto& [role, place] : targets.places) {
    const TextureHandle texture = resources_[place.resource].texture;
    if (role == Role::color_target) {
      colors.push_back({.target = texture, .mip = place.first, .layer = *place.layer});
      if (const auto clear = targets.clear_color()) colors[0].clear_integers = std::array{*clear, 0U, 0U, 0U};
    } else {
      depth = {.target = texture, .mip = place.first, .layer = *place.layer};
      if (const auto clear = targets.clear_depth()) depth.clear = depth_of(*clear);
    }
  }
  recording().commands.render({"ordering", colors, depth}, [&](RenderPass& pass) {
    for (const Command& command : step.draws) draw(pass, step, command);
  });
}

void Player::draw(RenderPass& pass, const Step& step, const Command& command) {
  using enum Role;
  const bool wide = command.is_wide();
  const bool colored = step.command.has(color_target);
  const Constants constants{command.salt, command.rounds, pass.size().width};
  const IndirectIndexedDraw numbers = command.numbers();
  Draw draw{.pipeline = render_pipeline({wide, colored, step.command.has(depth_target), command.has(fragment_to_buffer),
                                         command.has(fragment_to_image)}),
            .vertices = slice(command[first_stream]),
            .constants = constants,
            .count = numbers.count,
            .instances = numbers.instances,
            .first = numbers.first,
            .base_vertex = numbers.base_vertex,
            .first_instance = numbers.first_instance};
  draw.groups[0] = group(step, command, {vertex_uniform, vertex_colors, vertex_depths});
  if (colored) draw.groups[1] = group(step, command, {fragment_uniform, fragment_colors, fragment_depths});
  if (wide) {
    draw.groups[2] = group(step, command, {vertex_buffer, vertex_image, fragment_buffer, fragment_image});
    draw.vertices.streams[1] = slice(command[second_stream]);
    draw.vertices.streams[2] = slice(command[instance_stream]);
  }
  for (const Role sink : {fragment_to_buffer, fragment_to_image}) {
    if (command.has(sink)) draw.groups[3] = group(step, command, {sink});
  }
  if (command.has(indices)) draw.indices = slice(command[indices]);
  if (command.has(arguments)) {
    draw.indirect = slice(command[arguments], command.argument_word());
    draw.count = 1;
  }
  pass.draw(draw);
}

void Player::copy(CopyPass& pass, const Command& command) {
  const std::uint32_t count = copied_words(shapes_, command);
  const auto side = static_cast<std::uint32_t>(std::sqrt(count));
  const auto region = [&](const Place& place) { return TextureRegion{place.first, *place.layer, {}, {side, side}}; };
  const bool writes = !command.has(Role::copy_source);
  const Place from = command[Role::copy_source];
  const Place to = command[Role::copy_target];
  const Texture& source = resources_[from.resource].texture;
  const Texture& target = resources_[to.resource].texture;
  const Kind kind = shapes_[to.resource].kind;
  const Words data = to_device(kind, made_up(kind, count, command.salt));

  if (target && writes) return pass.write(target, region(to), data);
  if (target && source) return pass.copy(source, region(from), target, region(to));
  if (target) return pass.copy(slice(from), target, region(to));
  if (!writes && source) return pass.copy(source, region(from), slice(to));
  // Many small copies may go another way than one large one.
  const std::uint32_t piece = (command.salt >> 8) % 2 == 0 ? count : count / 16;
  for (std::uint32_t word = 0; word < count; word += piece) {
    if (writes) pass.write(slice(to, word), std::span(data).subspan(word, piece));
    if (!writes) pass.copy(slice(from, word), slice(to, word), piece * word_bytes);
  }
}

PipelineHandle Player::compute_pipeline(bool to_image) {
  Pipeline& pipeline = compute_pipelines_[to_image ? 1 : 0];
  const Shader& code = to_image ? to_image::ordering_comp : shaders::ordering_comp;
  if (!pipeline) pipeline = device_.create_pipeline({.name = "ordering", .compute = code}).value();
  return pipeline;
}

PipelineHandle Player::render_pipeline(const Variant& variant) {
  Pipeline& pipeline = render_pipelines_[variant];
  if (pipeline) return pipeline;
  const auto [is_wide, has_color, has_depth, writes_buffer, writes_image] = variant;
  const VertexStream stream{word_bytes, {{Format::r32_uint}}};
  const std::array<VertexStream, 3> streams{stream, stream, {word_bytes, {{Format::r32_uint}}, true}};
  RenderPipelineDesc desc{.name = "ordering",
                          .vertex = is_wide ? wide::ordering_vert : shaders::ordering_vert,
                          .streams = std::span(streams).first(is_wide ? 3 : 1),
                          .topology = Topology::points};
  if (has_depth) desc.depth = {Format::depth32_float};
  if (has_color) {
    desc.color = {{Format::r32_uint}};
    desc.fragment = is_wide ? wide::ordering_frag : shaders::ordering_frag;
  }
  if (writes_buffer) desc.fragment = to_buffer::ordering_frag;
  if (writes_image) desc.fragment = to_image::ordering_frag;
  return pipeline = device_.create_pipeline(desc).value();
}

GroupHandle Player::group(const Step& step, const Command& command, std::initializer_list<Role> roles) {
  Members members;
  for (const Role role : roles) members.emplace_back(role, command[role]);
  const auto bindings = [&] {
    std::vector<Binding> list;
    for (const auto& [role, place] : members) list.push_back(binding(role, place));
    return list;
  };
  if (step.transient_groups) {
    GroupHandle& transient = recording().transient_groups[members];
    if (!transient) transient = recording().commands.transient_group(bindings());
    return transient;
  }
  Group& lasting = lasting_groups_[members];
  if (!lasting) lasting = device_.create_group({.bindings = bindings()}).value();
  return lasting;
}

Binding Player::binding(Role role, const Place& place) const {
  const Texture& texture = resources_[place.resource].texture;
  if (info(role).usage == Usage::uniform) return uniform(slice(place), block_bytes);
  if (info(role).usage == Usage::sampled)
    return sampled(texture, {Filter::nearest, Filter::nearest, Filter::nearest}, {place.first, place.count});
  return texture ? storage(texture, place.first) : storage(slice(place), place.count * block_bytes);
}

BufferSlice Player::slice(const Place& place, std::uint32_t word) const {
  return {resources_[place.resource].buffer, place.first * block_bytes + word * word_bytes};
}

}  // namespace fenceline::test::ordering
