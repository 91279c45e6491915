#include "shader/reflection.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "base/sizes.hpp"
#include "shader/declarations.hpp"
#include "shader/ports.hpp"
#include "shader/stage_interface.hpp"
#include "shader/variables.hpp"

namespace fenceline::detail {
namespace {

using namespace seam::spirv;
using seam::text;

Result<> read_workgroup_size(const seam::Stage& stage, Workgroups& size) {
  const Module& module = stage.module;
  std::array<std::uint64_t, 3> sides{1, 1, 1};
  const auto read = [&](const Instruction& from, bool are_ids) {
    for (std::size_t axis = 0; axis < sides.size(); ++axis)
      sides[axis] = are_ids ? module.constant(from[2 + axis]).value_or(0) : from[2 + axis];
  };
  for (const Instruction& instruction : module.preamble()) {
    const spv::ExecutionMode mode{instruction[1]};
    if (instruction.op == Op::OpExecutionMode && mode == spv::ExecutionMode::LocalSize) read(instruction, false);
    if (instruction.op == Op::OpExecutionModeId && mode == spv::ExecutionMode::LocalSizeId) read(instruction, true);
    // It comes after the modes, and overrides them.
    if (instruction.op == Op::OpDecorate && Decoration(instruction[1]) == Decoration::BuiltIn &&
        BuiltIn(instruction[2]) == BuiltIn::WorkgroupSize) {
      read(module.definition(instruction[0]), true);
    }
  }
  if (std::ranges::min(sides) == 0 || std::ranges::max(sides) > UINT16_MAX)
    return stage.fault(ErrorCode::misuse, "has a workgroup of ", sides[0], "x", sides[1], "x", sides[2],
                       ", which no device can run");
  size = {static_cast<Word>(sides[0]), static_cast<Word>(sides[1]), static_cast<Word>(sides[2])};
  return {};
}

Result<> add_sizes(seam::Program& program, const seam::Stage& stage) {
  for (const seam::Variable& variable : stage.variables) {
    const std::uint64_t size = stage.module.size_of(variable.type);
    if (variable.storage == StorageClass::Workgroup) program.shared_bytes += size;
    if (variable.storage != StorageClass::PushConstant) continue;
    if (size > max_constants_bytes) {
      return stage.fault(ErrorCode::misuse, "declares ", size, " bytes of constants in \"", variable.name,
                         "\", above the limit of ", max_constants_bytes, "; use a uniform buffer");
    }
    program.constants_bytes = std::max(program.constants_bytes, static_cast<std::uint32_t>(round_up(size, 4)));
  }
  return stage.module.stage() == spv::ExecutionModel::GLCompute ? read_workgroup_size(stage, program.workgroup_size)
                                                                : Result<>();
}

Result<> check_values(const List<Specialization, max_braced_items>& values) {
  if (values.overflowed()) {
    return Error{ErrorCode::misuse,
                 text("a braced list holds up to ", max_braced_items, " specialization constants; use a vector")};
  }
  std::unordered_set<std::uint32_t> ids;
  for (const Specialization& value : values) {
    if (!ids.insert(value.id).second)
      return Error{ErrorCode::misuse, text("specialization constant ", value.id, " is given twice")};
  }
  return {};
}

Result<> add_stage(std::vector<seam::Stage>& stages, const Shader& shader, spv::ExecutionModel model,
                   std::string_view stage_name, std::span<const Specialization> values) {
  if (shader.spirv.empty()) return Error{ErrorCode::misuse, text("the ", stage_name, " shader is missing")};
  auto stage = seam::load_stage(shader, model, values);
  FENCELINE_TRY(stage);
  stages.push_back(std::move(*stage));
  return {};
}

Result<> check_workgroup(const seam::Program& program, const Limits& limits) {
  const auto [x, y, z] = program.workgroup_size;
  if (std::uint64_t{x} * y * z > limits.workgroup_invocations ||
      !std::ranges::equal(std::array{x, y, z}, limits.workgroup_size, std::less_equal{})) {
    return Error{ErrorCode::misuse, text("a workgroup of ", x, "x", y, "x", z, " is too large for this device")};
  }
  if (program.shared_bytes <= limits.shared_bytes) return {};
  return Error{ErrorCode::misuse, text("it has ", program.shared_bytes,
                                       " bytes of shared variables, but this device has ", limits.shared_bytes)};
}

}  // namespace

Result<seam::Program> reflect(const RenderPipelineDesc& desc, const Limits& limits) {
  FENCELINE_TRY(check_values(desc.specialization));
  std::vector<seam::Stage> stages;
  FENCELINE_TRY(add_stage(stages, desc.vertex, spv::ExecutionModel::Vertex, "vertex", desc.specialization));
  FENCELINE_TRY(check_vertex_stage(desc, stages[0], limits));
  if (!desc.fragment.spirv.empty() || !desc.color.empty() || desc.alpha_to_coverage) {
    FENCELINE_TRY(add_stage(stages, desc.fragment, spv::ExecutionModel::Fragment, "fragment", desc.specialization));
    FENCELINE_TRY(check_fragment_stage(desc, stages[0], stages[1]));
    FENCELINE_TRY(check_same_constants(stages[0], stages[1]));
  }
  return seam::link(std::move(stages));
}

Result<seam::Program> reflect(const ComputePipelineDesc& desc, const Limits& limits) {
  FENCELINE_TRY(check_values(desc.specialization));
  std::vector<seam::Stage> stages;
  FENCELINE_TRY(add_stage(stages, desc.compute, spv::ExecutionModel::GLCompute, "compute", desc.specialization));
  auto program = seam::link(std::move(stages));
  if (program) FENCELINE_TRY(check_workgroup(*program, limits));
  return program;
}

}  // namespace fenceline::detail

namespace fenceline::seam {

Result<Stage> load_stage(const Shader& shader, std::optional<spv::ExecutionModel> model,
                         std::span<const Specialization> values) {
  auto module = spirv::Module::parse(shader, model, values);
  if (!module) return Error{ErrorCode::misuse, text("shader \"", shader.name, "\" ", module.error().message)};
  Stage stage{std::string(shader.name), std::move(*module)};
  detail::find_variables(stage);
  FENCELINE_TRY(detail::find_ports(stage));
  return stage;
}

Result<Program> link(std::vector<Stage> stages) {
  Program program{std::move(stages)};
  FENCELINE_TRY(detail::find_declarations(program));
  for (const Stage& stage : program.stages) FENCELINE_TRY(detail::add_sizes(program, stage));
  return program;
}

}  // namespace fenceline::seam
