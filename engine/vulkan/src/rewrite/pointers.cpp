#include "rewrite/pointers.hpp"

#include <algorithm>
#include <ranges>

namespace fenceline::vulkan::rewrite {
namespace {

using enum Op;

bool is_sized_by_its_block(const Module& module, const Instruction& type) {
  return type.op == OpTypeRuntimeArray && module.decoration(type[0], Decoration::ArrayStride).value_or(0) > 0;
}

// Whether each index has a type that can be clamped, and each array a length to clamp it to.
bool can_follow(const Module& module, const Instruction& chain) {
  Instruction type = module.definition(module.type_of(chain[2])[2]);
  for (const Id index : chain.from(3)) {
    const bool has_length = type.op == OpTypeVector || type.op == OpTypeMatrix || is_sized_by_its_block(module, type) ||
                            (type.op == OpTypeArray && module.constant(type[2]));
    if (module.type_of(index).op != OpTypeInt ||
        !(type.op == OpTypeStruct ? module.constant(index).has_value() : has_length))
      return false;
    type = module.definition(type[type.op == OpTypeStruct ? *module.constant(index) + 1 : 1]);
  }
  return true;
}

bool is_known_use(const Module& module, const seam::Variable& variable, const Instruction& use, std::size_t operand) {
  switch (role_of(module, variable)) {
    case Role::block:
      if (use.op == OpArrayLength)
        return is_sized_by_its_block(
            module, module.definition(module.definition(module.type_of(use[2])[2])[std::size_t{use[3]} + 1]));
      [[fallthrough]];
    case Role::attribute:
      return use.op == OpLoad || use.op == OpCopyObject ||
             (use.op == OpCopyMemory && operand == 1 && use.from(2).empty()) ||
             (is_chain(use) && can_follow(module, use));
    case Role::descriptor:
      if (module.definition(variable.type).op == OpTypeArray)
        return is_chain(use) && use.from(3).size() == 1 && can_follow(module, use);
      return use.op == OpLoad || use.op == OpCopyObject || use.op == OpFunctionCall;
    case Role::vertex_index:
    case Role::draw_index: return use.op == OpLoad && module.definition(variable.type).op == OpTypeInt;
    case Role::none: break;
  }
  return false;
}

// Those that hold numbers which the module may only store. No address can be cast to a pointer to one.
std::unordered_set<Id> find_storage_only_types(const Module& module) {
  std::set<Capability> declared;
  std::unordered_set<Id> types;
  for (const Instruction& type : module.preamble()) {
    const auto lacks = [&](Word bits, Capability needed) { return type[1] == bits && !declared.contains(needed); };
    const auto is_found = [&](Id part) { return types.contains(part); };
    bool found = false;
    switch (type.op) {
      case OpCapability: declared.insert(Capability(type[0])); break;
      case OpTypeInt: found = lacks(8, Capability::Int8) || lacks(16, Capability::Int16); break;
      case OpTypeFloat: found = lacks(16, Capability::Float16); break;
      case OpTypeVector:
      case OpTypeMatrix:
      case OpTypeArray:
      case OpTypeRuntimeArray: found = is_found(type[1]); break;
      case OpTypePointer: found = is_found(type[2]); break;
      case OpTypeStruct: found = std::ranges::any_of(type.from(1), is_found); break;
      default: break;
    }
    if (found) types.insert(type[0]);
  }
  return types;
}

// Each variable that has a role, by its own id and by that of every pointer into it.
std::unordered_map<Id, const seam::Variable*> find_roots(const seam::Stage& stage) {
  const Module& module = stage.module;
  std::unordered_map<Id, const seam::Variable*> roots;
  for (const seam::Variable& variable : stage.variables) {
    if (role_of(module, variable) != Role::none) roots[variable.id] = &variable;
  }
  for (const Instruction& instruction : module.reached() | std::views::join) {
    const auto from = roots.find(instruction[2]);
    if ((is_chain(instruction) || instruction.op == OpCopyObject) && from != roots.end() &&
        (role_of(module, *from->second) == Role::block || role_of(module, *from->second) == Role::attribute))
      roots.emplace(instruction[1], from->second);
  }
  return roots;
}

}  // namespace

Role role_of(const Module& module, const seam::Variable& variable) {
  Instruction type = module.definition(variable.type);
  switch (variable.storage) {
    case StorageClass::Uniform:
    case StorageClass::StorageBuffer:
    case StorageClass::PushConstant: return type.op == OpTypeStruct && !variable.written ? Role::block : Role::none;
    case StorageClass::UniformConstant: return Role::descriptor;
    case StorageClass::Input: {
      if (module.decoration(variable.id, Decoration::Location))
        return module.stage() == spv::ExecutionModel::Vertex ? Role::attribute : Role::none;
      const BuiltIn built_in{module.decoration(variable.id, Decoration::BuiltIn).value_or(0)};
      if (built_in == BuiltIn::VertexIndex || built_in == BuiltIn::BaseVertex) return Role::vertex_index;
      return built_in == BuiltIn::DrawIndex ? Role::draw_index : Role::none;
    }
    default: return Role::none;
  }
}

std::unordered_set<Id> find_movable(const seam::Stage& stage) {
  const Module& module = stage.module;
  const auto roots = find_roots(stage);
  const std::unordered_set<Id> storage_only = find_storage_only_types(module);
  std::unordered_set<Id> movable;
  for (const auto& [_, variable] : roots) {
    if (!storage_only.contains(variable->type)) movable.insert(variable->id);
  }
  for (const Instruction& instruction : module.reached() | std::views::join) {
    if (module.is_debug_info(instruction)) continue;
    for (auto [operand, end] = instruction.pointer_operands(); operand < end; ++operand) {
      const auto root = roots.find(instruction[operand]);
      if (root != roots.end() && !is_known_use(module, *root->second, instruction, operand))
        movable.erase(root->second->id);
    }
  }
  return movable;
}

bool is_chain(const Instruction& instruction) {
  return instruction.op == OpAccessChain || instruction.op == OpInBoundsAccessChain;
}

}  // namespace fenceline::vulkan::rewrite
