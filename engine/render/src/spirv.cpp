#include <algorithm>
#include <fenceline/seam/spirv.hpp>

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

  // Names and decorations come before what they describe.
  std::unordered_map<std::uint32_t, Variable> annotated;
  for (const Instruction& instruction : module.instructions) {
    if (instruction.op == op_function) break;
    if (instruction.op == op_name || instruction.op == op_decorate) annotate(annotated[instruction[0]], instruction);
    if (instruction.op >= op_type_int && instruction.op <= op_type_pointer) module.types[instruction[0]] = instruction;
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
  const auto found = types.find(id);
  return found == types.end() ? Instruction{} : found->second;
}

const Variable* Module::find(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? nullptr : &*found;
}

}  // namespace fenceline::seam::spirv
