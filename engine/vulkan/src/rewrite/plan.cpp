#include "rewrite/plan.hpp"

#include <algorithm>

#include "rewrite/attributes.hpp"
#include "rewrite/pointers.hpp"
#include "rewrite/uniform_indices.hpp"

namespace fenceline::vulkan::rewrite {
namespace {

using seam::RecordLayout;

// Calls `visit(stage, variable, role, can_move)` for each variable of each stage.
template <class Visit>
void for_each_variable(const seam::Program& program, Visit visit) {
  for (const seam::Stage& stage : program.stages) {
    const std::unordered_set<Id> movable = find_movable(stage);
    for (const seam::Variable& variable : stage.variables)
      visit(stage, variable, role_of(stage.module, variable), movable.contains(variable.id));
  }
}

// 0 for a set that has to be bound.
std::uint8_t units_for(const seam::SetLayout& layout, const Room& room, bool takes_storage) {
  std::uint32_t words = first_address_word;
  bool has_texture = false;
  bool has_entries = false;
  for (const seam::Declaration& declaration : layout) {
    if (declaration.type == BindingType::storage_texture) return 0;
    if (declaration.type == BindingType::storage_buffer && !std::exchange(takes_storage, false)) return 0;
    has_texture |= declaration.type == BindingType::sampled_texture;
    has_entries |= is_in_table(declaration.type);
    words += is_in_table(declaration.type) ? 0 : 2;
  }
  // A sampler's entry has to name some texture too.
  if (layout.empty() || (has_entries && !(has_texture && room.table))) return 0;
  const std::uint32_t units = (words + 3) / 4;
  return units <= RecordLayout::most_units ? static_cast<std::uint8_t>(units) : 0;
}

bool uses_table(const seam::SetLayout& layout) {
  return std::ranges::any_of(layout, is_in_table, &seam::Declaration::type);
}

// By custom the first set changes least often, and a GPU reads a bound block fastest. So a first set of only blocks
// stays bound, unless nothing else could differ from draw to draw.
void keep_the_camera_bound(const seam::Program& program, RecordLayout& record) {
  const auto in_use = [](const seam::SetLayout& layout) { return !layout.empty(); };
  const auto first = std::ranges::find_if(program.sets, in_use);
  if (first == program.sets.end() || uses_table(*first)) return;
  if (program.constants_bytes > 0 || std::ranges::count_if(program.sets, in_use) > 1)
    record.units[first - program.sets.begin()] = 0;
}

std::optional<std::uint32_t> free_location(const seam::Stage& vertex, const Room& room) {
  constexpr std::uint32_t for_built_ins = 4;  // which count against the same limit
  std::set<std::uint32_t> taken;
  for (const seam::Port& port : vertex.outputs) taken.insert(port.location);
  std::uint32_t location = 0;
  while (taken.contains(location)) ++location;
  return taken.size() + for_built_ins < room.stage_locations ? std::optional(location) : std::nullopt;
}

// Whether the first stream is the only bound one for each vertex, so that a first-vertex can stand in for its offset.
bool can_shift(std::span<const VertexStream> bound) {
  return !bound.empty() && !bound[0].per_instance && std::ranges::all_of(bound.subspan(1), &VertexStream::per_instance);
}

// One first-vertex places one stream. The shader reads any others by address, or else they are all bound.
void place_streams(const seam::Stage& vertex, std::span<const VertexStream> streams, const Room& room, Plan& plan) {
  std::size_t bound = streams.empty() || streams[0].per_instance ? 0 : 1;
  seam::for_each_attribute(streams,
                           [&](const VertexAttribute& attribute, std::uint32_t location, std::uint32_t stream) {
                             if (stream >= bound)
                               plan.pulled[location] = {attribute, stream, streams[stream].stride,
                                                        streams[stream].per_instance, room.rounds_fractions};
                           });
  if (!plan.pulled.empty() && !can_pull(vertex, plan.pulled)) plan.pulled.clear();
  if (plan.pulled.empty()) bound = streams.size();
  plan.record.bound_streams = static_cast<std::uint8_t>(bound);
  plan.record.pulled_streams = static_cast<std::uint8_t>(streams.size() - bound);
  plan.record.shifts_vertices = can_shift(streams.first(bound));
}

}  // namespace

Result<Plan> plan_as_written(const seam::Program& program, std::span<const VertexStream> streams, const Room& room) {
  Plan plan{
      .record = {.shifts_vertices = can_shift(streams), .bound_streams = static_cast<std::uint8_t>(streams.size())}};
  for (const seam::Variable& variable : program.stages[0].variables)
    plan.record.shifts_vertices &= role_of(program.stages[0].module, variable) != Role::vertex_index;

  const bool fits = program.constants_bytes <= room.pushed_bytes;
  Indexing indexing = Indexing::none;
  for (const seam::Stage& stage : program.stages) indexing = std::max(indexing, indexing_of_constants(stage));
  if (fits && indexing == Indexing::none) return plan;

  Result<> movable;
  for_each_variable(program, [&](const seam::Stage& stage, const seam::Variable& variable, Role, bool can_move) {
    if (variable.storage != StorageClass::PushConstant || can_move) return;
    movable = stage.fault(ErrorCode::unavailable, "passes on a pointer into \"", variable.name,
                          "\", or holds numbers there that it has no arithmetic for, so its constants must fit the ",
                          room.pushed_bytes, " bytes that this device can push; use a uniform buffer");
  });
  if (!movable && fits) return plan;
  FENCELINE_TRY(movable);
  plan.clamps_constants = fits && indexing == Indexing::uniform;
  if (!plan.clamps_constants) plan.record.constants_bytes = program.constants_bytes;
  return plan;
}

std::optional<Plan> plan_merged(const seam::Program& program, std::span<const VertexStream> streams, const Room& room) {
  Plan plan{.merged = true, .record = {.constants_bytes = program.constants_bytes}};
  RecordLayout& record = plan.record;
  // Then a block that it only reads may yet change under it, through another name.
  const bool stores = std::ranges::any_of(program.stages, &seam::Stage::stores);
  for (std::uint32_t set = 0; set < max_groups; ++set) record.units[set] = units_for(program.sets[set], room, !stores);
  keep_the_camera_bound(program, record);
  place_streams(program.stages[0], streams, room, plan);

  bool safe = true;
  for_each_variable(program, [&](const seam::Stage&, const seam::Variable& variable, Role role, bool can_move) {
    const bool shifted = role == Role::vertex_index && record.shifts_vertices;
    record.has_shift |= shifted;
    if (can_move) return;
    if (variable.set) record.units[*variable.set] = 0;
    safe &= !(shifted || role == Role::draw_index || variable.storage == StorageClass::PushConstant);
  });
  for (std::uint32_t set = 0; set < max_groups && !plan.table_set; ++set) {
    if (record.units[set] > 0 && uses_table(program.sets[set])) plan.table_set = set;
  }

  const auto is_in_record = [&](const seam::Variable& variable) {
    return variable.set ? record.units[*variable.set] > 0 : variable.storage == StorageClass::PushConstant;
  };
  if (program.stages.size() > 1 && std::ranges::any_of(program.stages[1].variables, is_in_record)) {
    plan.draw_location = free_location(program.stages[0], room);
    safe &= plan.draw_location.has_value();
  }
  return safe ? std::optional(plan) : std::nullopt;
}

}  // namespace fenceline::vulkan::rewrite
