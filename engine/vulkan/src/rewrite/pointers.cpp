#include "rewrite/pointers.hpp"

#include <ranges>

namespace fenceline::vulkan::rewrite {
namespace {

using enum Op;

bool is_chain(const Instruction& instruction) { return instruction.op == OpAccessChain || instruction.op == OpInBoundsAccessChain; }

// Whether each index has a type that can be clamped, and each array a length to clamp it to.
bool can_follow(const Module& module, const Instruction& chain) {
  Instruction type = module.definition(module.type_of(chain[2])[2]);
  for (const Id index : chain.from(3)) {
    const bool has_length = type.op == OpTypeVector || type.op == OpTypeMatrix || (type.op == OpTypeArray && module.constant(type[2]));
    if (module.type_of(index).op != OpTypeInt || !(type.op == OpTypeStruct ? module.constant(index).has_value() : has_length)) return false;
    type = module.definition(type[type.op == OpTypeStruct ? *module.constant(index) + 1 : 1]);
  }
  return true;
}

bool is_known_use(const Module& module, const seam::Variable& variable, const Instruction& use, std::size_t operand) {
  switch (role_of(module, variable)) {
    case Role::block:
      return use.op == OpLoad || use.op == OpCopyObject || (use.op == OpCopyMemory && operand == 1) ||
             (is_chain(use) && can_follow(module, use));
    case Role::descriptor:
      if (module.definition(variable.type).op == OpTypeArray) return is_chain(use) && use.from(3).size() == 1 && can_follow(module, use);
      return use.op == OpLoad || use.op == OpCopyObject || use.op == OpFunctionCall;
    case Role::vertex_index:
    case Role::draw_index: return use.op == OpLoad && module.definition(variable.type).op == OpTypeInt;
    case Role::none: break;
  }
  return false;
}

}  // namespace

Role role_of(const Module& module, const seam::Variable& variable) {
  Instruction type = module.definition(variable.type);
  switch (variable.storage) {
    case StorageClass::Uniform:
      if (module.decoration(type[0], Decoration::BufferBlock)) return Role::none;
      [[fallthrough]];
    case StorageClass::PushConstant: return type.op == OpTypeStruct ? Role::block : Role::none;
    case StorageClass::UniformConstant: return Role::descriptor;
    case StorageClass::Input: {
      const BuiltIn built_in{module.decoration(variable.id, Decoration::BuiltIn).value_or(0)};
      if (built_in == BuiltIn::VertexIndex || built_in == BuiltIn::BaseVertex) return Role::vertex_index;
      return built_in == BuiltIn::DrawIndex ? Role::draw_index : Role::none;
    }
    default: return Role::none;
  }
}

std::unordered_set<Id> find_movable(const seam::Stage& stage) {
  const Module& module = stage.module;
  std::unordered_set<Id> movable;
  std::unordered_map<Id, const seam::Variable*> roots;
  for (const seam::Variable& variable : stage.variables) {
    if (role_of(module, variable) == Role::none) continue;
    movable.insert(variable.id);
    roots[variable.id] = &variable;
  }
  // Two passes, since a phi can name a pointer that is made later.
  for (const Instruction& instruction : module.reached() | std::views::join) {
    const auto from = roots.find(instruction[2]);
    if ((is_chain(instruction) || instruction.op == OpCopyObject) && from != roots.end() && role_of(module, *from->second) == Role::block)
      roots.emplace(instruction[1], from->second);
  }
  for (const Instruction& instruction : module.reached() | std::views::join) {
    if (module.is_debug_info(instruction)) continue;
    for (auto [operand, end] = instruction.pointer_operands(); operand < end; ++operand) {
      const auto root = roots.find(instruction[operand]);
      if (root != roots.end() && !is_known_use(module, *root->second, instruction, operand)) movable.erase(root->second->id);
    }
  }
  return movable;
}

}  // namespace fenceline::vulkan::rewrite
