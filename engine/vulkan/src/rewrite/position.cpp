#include "rewrite/position.hpp"

#include <algorithm>

namespace fenceline::vulkan::rewrite {
namespace {

using enum Op;

// Which ids each id may change. A literal that looks like an id only adds an edge.
class Influence {
 public:
  static constexpr Id position = 0;

  explicit Influence(const seam::Stage& stage)
      : module_(stage.module), next_node_(module_.bound()), has_storage_writes_(stage.stores()) {
    for (const std::span<const Instruction> function : module_.reached()) {
      for (const Instruction& instruction : function) {
        if (!module_.is_debug_info(instruction)) follow(instruction, function[0][1]);
      }
    }
    for (const seam::Variable& variable : stage.variables) {
      const bool built_in = module_.decoration(variable.id, Decoration::BuiltIn) ||
                            module_.decoration(variable.type, Decoration::BuiltIn, 0);
      if (variable.storage == StorageClass::Output && built_in) edges_[variable.id].push_back(position);
    }
  }

  bool reaches_position(std::vector<Id> pending) {
    while (!pending.empty() && pending.back() != position) {
      const auto edges = edges_.extract(pending.back());
      pending.pop_back();
      if (edges) pending.insert(pending.end(), edges.mapped().begin(), edges.mapped().end());
    }
    return !pending.empty();
  }

 private:
  [[nodiscard]] bool can_be_written(Id value) const {
    const Instruction type = module_.type_of(value);
    const StorageClass storage{type[1]};
    return type.op == OpTypePointer && storage != StorageClass::PushConstant && storage != StorageClass::Input &&
           storage != StorageClass::UniformConstant && (storage != StorageClass::Uniform || has_storage_writes_);
  }

  void follow(const Instruction& instruction, Id function) {
    switch (instruction.op) {
      case OpBranchConditional:
      case OpSwitch: edges_[instruction[0]].push_back(position); return;
      case OpReturnValue: edges_[instruction[0]].push_back(function); return;
      // A function's id stands for all that goes into it or comes out.
      case OpFunctionParameter: return join(instruction[1], function);
      case OpLoad:
      case OpCompositeExtract: edges_[instruction[2]].push_back(instruction[1]); return;
      case OpStore: edges_[instruction[1]].push_back(instruction[0]); return;
      default: break;
    }
    // All its operands go into it, and it goes into its result and whatever it may write.
    const Id node = instruction.result() != 0 ? instruction.result() : next_node_++;
    std::span<const Word> operands = instruction.op == OpExtInst ? instruction.from(4) : instruction.operands;
    if (instruction.op == OpVectorShuffle) operands = operands.first(std::min<std::size_t>(4, operands.size()));
    for (const Id operand : operands) {
      if (operand == position) continue;
      edges_[operand].push_back(node);
      if (can_be_written(operand) || module_.definition(operand).op == OpFunction) edges_[node].push_back(operand);
    }
  }

  void join(Id first, Id second) {
    edges_[first].push_back(second);
    edges_[second].push_back(first);
  }

  const Module& module_;
  Id next_node_;
  bool has_storage_writes_;  // which old modules make through Uniform pointers
  std::unordered_map<Id, std::vector<Id>> edges_;
};

}  // namespace

bool may_reach_position(const seam::Stage& vertex, std::vector<Id> variables) {
  return !variables.empty() && Influence(vertex).reaches_position(std::move(variables));
}

}  // namespace fenceline::vulkan::rewrite
