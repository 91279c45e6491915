// For `layout(set = S, binding = B) uniform sampler2D albedo`, the variable becomes an alias of the whole table, and
// each use of it becomes `albedo[fenceline_groupS + B]`. The index is the same for a whole draw, and Vulkan keeps the
// draws of a multi-draw apart, so it needs no non-uniform decoration.
#include <algorithm>
#include <fenceline/seam/spirv.hpp>
#include <fenceline/seam/text.hpp>

#include "texture_table.hpp"

namespace fenceline::vulkan {
namespace {

using namespace seam::spirv;

class Rewriter {
 public:
  Rewriter(std::span<const std::uint32_t> words, std::array<bool, max_groups> sets)
      : module_(*Module::parse(words)), output_(words.begin(), words.begin() + header_words) {
    for (const Variable& variable : module_.variables) {
      if (!variable.set || !sets[*variable.set]) continue;
      const Variable* start = module_.find(seam::text("fenceline_group", *variable.set));
      samplers_.push_back({&variable, start, new_id()});
    }
  }

  std::vector<std::uint32_t> run() && {
    constexpr std::uint32_t sampled_image_array_dynamic_indexing = 29;
    constexpr std::uint32_t runtime_descriptor_array = 5302;
    emit(op_capability, {sampled_image_array_dynamic_indexing});
    emit(op_capability, {runtime_descriptor_array});

    bool in_functions = false;
    for (const Instruction& instruction : module_.instructions) {
      if (instruction.op == op_function && !std::exchange(in_functions, true)) declare_samplers();
      if (instruction.op == op_variable && find(instruction[1]) != nullptr) continue;
      std::vector<std::uint32_t> operands(instruction.operands.begin(), instruction.operands.end());
      if (instruction.op == op_decorate && find(instruction[0]) != nullptr) {
        if (instruction[1] == descriptor_set) operands[2] = table_set;
        if (instruction[1] == binding) operands[2] = 0;
      }
      // GLSL can only read a sampler, or pass it on.
      if (instruction.op == op_load) redirect(operands[2]);
      if (instruction.op == op_function_call) {
        for (std::uint32_t& argument : std::span(operands).subspan(3)) redirect(argument);
      }
      emit(instruction.op, operands);
    }
    return std::move(output_);
  }

 private:
  struct Redirected {
    const Variable* variable;
    const Variable* group_start;
    std::uint32_t binding_constant;
  };

  std::uint32_t new_id() { return output_[id_bound_word]++; }

  void emit(Op op, const List<std::uint32_t>& operands) {
    output_.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16 | op);
    output_.insert(output_.end(), operands.begin(), operands.end());
  }

  [[nodiscard]] const Redirected* find(std::uint32_t id) const {
    const auto found = std::ranges::find(samplers_, id, [](const Redirected& sampler) { return sampler.variable->id; });
    return found == samplers_.end() ? nullptr : &*found;
  }

  void declare_samplers() {
    for (const auto& [variable, group_start, binding_constant] : samplers_) {
      const std::uint32_t array = new_id();
      const std::uint32_t pointer = new_id();
      emit(op_constant, {group_start->type, binding_constant, *variable->binding});
      emit(op_type_runtime_array, {array, variable->type});
      emit(op_type_pointer, {pointer, uniform_constant, array});
      emit(op_variable, {pointer, variable->id, uniform_constant});
    }
  }

  void redirect(std::uint32_t& operand) {
    const Redirected* sampler = find(operand);
    if (sampler == nullptr) return;
    const std::uint32_t unsigned_type = sampler->group_start->type;
    const std::uint32_t start = new_id();
    const std::uint32_t index = new_id();
    operand = new_id();
    emit(op_load, {unsigned_type, start, sampler->group_start->id});
    emit(op_integer_add, {unsigned_type, index, start, sampler->binding_constant});
    emit(op_access_chain, {sampler->variable->pointer_type, operand, sampler->variable->id, index});
  }

  Module module_;
  std::vector<std::uint32_t> output_;
  std::vector<Redirected> samplers_;
};

}  // namespace

std::vector<std::uint32_t> redirect_to_table(std::span<const std::uint32_t> words, std::array<bool, max_groups> sets) {
  if (sets == decltype(sets){}) return {words.begin(), words.end()};
  return Rewriter(words, sets).run();
}

}  // namespace fenceline::vulkan
