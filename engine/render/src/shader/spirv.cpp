#include <algorithm>
#include <fenceline/seam/spirv.hpp>
#include <unordered_set>

namespace fenceline::seam::spirv {
namespace {

constexpr std::uint32_t magic_number = 0x07230203;

void annotate(Variable& variable, const Instruction& instruction) {
  if (instruction.op == op_name) {
    if (!instruction.string(1).empty()) variable.name = instruction.string(1);
    return;
  }
  switch (instruction[1]) {
    case descriptor_set: variable.set = instruction[2]; break;
    case binding: variable.binding = instruction[2]; break;
    case location: variable.location = instruction[2]; break;
    case non_writable: variable.read_only = true; break;
    default: break;
  }
}

// Functions come last, and all code is reached from an entry point, so a cut leaves one unfinished or missing.
bool is_whole(std::span<const Instruction> instructions) {
  std::unordered_set<std::uint32_t> functions;
  for (const Instruction& instruction : instructions) {
    if (instruction.op == op_function) functions.insert(instruction[1]);
  }
  const auto names_a_missing_function = [&](const Instruction& instruction) {
    return (instruction.op == op_entry_point && !functions.contains(instruction[1])) ||
           (instruction.op == op_function_call && !functions.contains(instruction[2]));
  };
  return !functions.empty() && instructions.back().op == op_function_end &&
         std::ranges::none_of(instructions, names_a_missing_function);
}

// How the member that holds a matrix lays it out.
struct MatrixLayout {
  std::optional<std::uint32_t> stride;
  bool by_rows = false;
};

// Where no offsets or strides are given, parts follow one another without padding.
std::uint64_t span_of(const Module& module, std::uint32_t type_id, MatrixLayout matrices) {
  const Instruction defined = module.type(type_id);
  // A part is defined before the whole, which also ends any cycle in a broken module.
  const auto part = [&](std::uint32_t id, MatrixLayout layout) {
    return std::less{}(module.type(id).operands.data(), defined.operands.data()) ? span_of(module, id, layout) : 0;
  };
  switch (defined.op) {
    case op_type_bool: return 4;
    case op_type_int:
    case op_type_float: return defined[1] / 8;
    case op_type_vector: return part(defined[1], {}) * defined[2];
    case op_type_matrix: {
      const Instruction column = module.type(defined[1]);
      const std::uint64_t lines = std::max(matrices.by_rows ? column[2] : defined[2], 1U);
      const std::uint64_t line = part(column[1], {}) * (matrices.by_rows ? defined[2] : column[2]);
      return (lines - 1) * matrices.stride.value_or(line) + line;
    }
    case op_type_array: {
      const std::uint64_t element = part(defined[1], matrices);
      const std::uint64_t stride = module.decoration(type_id, array_stride).value_or(element);
      return (std::max(module.constant(defined[2]), 1U) - 1) * stride + element;
    }
    case op_type_struct: {
      std::uint64_t end = 0;
      for (std::uint32_t member = 0; member + 1 < defined.operands.size(); ++member) {
        const std::optional<std::uint32_t> start = module.decoration(type_id, offset, member);
        const MatrixLayout layout{module.decoration(type_id, matrix_stride, member),
                                  module.decoration(type_id, row_major, member).has_value()};
        end = std::max(end, (start ? *start : end) + part(defined[member + 1], layout));
      }
      return end;
    }
    default: return 0;
  }
}

}  // namespace

std::string_view Instruction::string(std::size_t index) const {
  const auto words = operands.subspan(std::min(index, operands.size()));
  const std::string_view padded(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return padded.substr(0, padded.find('\0'));
}

std::optional<Module> Module::parse(std::span<const std::uint32_t> words) {
  if (words.size() < header_words || words[0] != magic_number) return std::nullopt;
  Module module;
  for (words = words.subspan(header_words); !words.empty();) {
    const std::size_t length = words[0] >> 16;
    if (length == 0 || length > words.size()) return std::nullopt;
    module.instructions.push_back({Op(words[0] & 0xffff), words.subspan(1, length - 1)});
    words = words.subspan(length);
  }
  if (!is_whole(module.instructions)) return std::nullopt;

  // Names and decorations come before what they describe.
  std::unordered_map<std::uint32_t, Variable> annotated;
  for (const Instruction& instruction : module.instructions) {
    if (instruction.op == op_function) break;
    if (instruction.op == op_name || instruction.op == op_decorate) annotate(annotated[instruction[0]], instruction);
    if (instruction.op == op_decorate || instruction.op == op_member_decorate)
      module.decorations.emplace(instruction[0], instruction);
    if (is_type(instruction.op)) module.definitions[instruction[0]] = instruction;
    if (instruction.op == op_constant || instruction.op == op_spec_constant)
      module.definitions[instruction[1]] = instruction;
    if (instruction.op != op_variable) continue;
    Variable& variable = module.variables.emplace_back(annotated[instruction[1]]);
    variable.id = instruction[1];
    variable.pointer_type = instruction[0];
    variable.type = module.type(variable.pointer_type)[2];
    variable.storage = StorageClass(instruction[2]);
    if (variable.name.empty()) variable.name = annotated[variable.type].name;
  }
  return module;
}

Instruction Module::type(std::uint32_t id) const {
  const auto found = definitions.find(id);
  return found == definitions.end() ? Instruction{} : found->second;
}

std::optional<std::uint32_t> Module::decoration(std::uint32_t id, Decoration wanted,
                                                std::optional<std::uint32_t> member) const {
  for (auto [entry, end] = decorations.equal_range(id); entry != end; ++entry) {
    const Instruction& found = entry->second;
    if (!member && found.op == op_decorate && found[1] == wanted) return found[2];
    if (member && found.op == op_member_decorate && found[1] == *member && found[2] == wanted) return found[3];
  }
  return std::nullopt;
}

std::uint64_t Module::size_of(std::uint32_t type_id) const { return span_of(*this, type_id, {}); }

const Variable* Module::find(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

}  // namespace fenceline::seam::spirv
