#include "rewrite/uniform_indices.hpp"

#include <algorithm>
#include <ranges>

namespace fenceline::vulkan::rewrite {
namespace {

using enum Op;

// Where an instruction is in its module.
using Place = const Word*;
Place place_of(const Instruction& instruction) { return instruction.operands.data(); }

// Proves values of one function to be the same in all invocations that reach a place together.
class Prover {
 public:
  Prover(const Module& module, std::span<const Instruction> function) : module_(module) {
    Place block = nullptr;
    Place block_before = nullptr;
    for (const Instruction& instruction : function) {
      if (instruction.op == OpLabel) block_before = std::exchange(block, *blocks_.insert(place_of(instruction)).first);
      if (instruction.op == OpLoopMerge && block_before != nullptr)
        loops_[block] = {block_before, block, label(instruction[1]), label(instruction[0])};
      if (instruction.op == OpLoad) last_loads_[instruction[2]] = place_of(instruction);
      if (instruction.op == OpLoad || module.is_debug_info(instruction)) continue;
      for (auto [operand, end] = instruction.pointer_operands(); operand < end; ++operand)
        changes_[instruction[operand]].push_back(instruction);
    }
    for (const Instruction& derived : function | std::views::reverse) {
      if (!is_chain(derived) && derived.op != OpCopyObject) continue;
      const Place last = last_loads_[derived[1]];
      last_loads_[derived[2]] = std::max(last_loads_[derived[2]], last);
    }
  }

  [[nodiscard]] bool has_uniform_indices(const Instruction& chain) {
    steps_ = 0;
    const Place use = std::max(place_of(chain), last_loads_[chain[1]]);
    return are_uniform(chain.from(3), use);
  }

 private:
  struct Loop {
    Place block_before;
    Place header;
    Place continuing;
    Place end;
  };

  [[nodiscard]] Place label(Id id) const { return place_of(module_.definition(id)); }

  bool are_uniform(std::span<const Id> values, Place use) {
    return std::ranges::all_of(values, [&](Id value) { return is_uniform(value, use); });
  }

  bool is_uniform(Id value, Place use) {
    if (++steps_ > 128) return false;
    if (module_.constant(value)) return true;
    const Instruction made = module_.definition(value);
    switch (made.op) {
      case OpIAdd:
      case OpISub:
      case OpIMul:
      case OpUDiv:
      case OpSDiv:
      case OpUMod:
      case OpSMod:
      case OpBitwiseAnd:
      case OpShiftRightLogical:
      case OpShiftRightArithmetic:
      case OpShiftLeftLogical:
      case OpBitcast:
      case OpCopyObject: return are_uniform(made.from(2), use);
      case OpExtInst: return module_.definition(made[2]).string(1) == "GLSL.std.450" && are_uniform(made.from(4), use);
      case OpPhi: return is_counting_phi(made, use);
      case OpLoad: return is_counting_variable(made, use) || is_uniform_constant(module_.definition(made[2]), use);
      default: return false;
    }
  }

  bool is_uniform_constant(const Instruction& chain, Place use) {
    return is_chain_into_constants(module_, chain) && module_.definition(chain[2]).op == OpVariable &&
           are_uniform(chain.from(3), use);
  }

  // What a value adds a constant to; or else nothing.
  [[nodiscard]] Instruction stepped_from(Id value) const {
    const Instruction step = module_.definition(value);
    return (step.op == OpIAdd || step.op == OpISub) && module_.constant(step[3]) ? module_.definition(step[2])
                                                                                 : Instruction{};
  }

  // An optimiser's counter.
  [[nodiscard]] bool is_counting_phi(const Instruction& phi, Place use) {
    const auto after = loops_.upper_bound(place_of(phi));
    if (after == loops_.begin() || phi.operands.size() != 6) return false;
    const Loop& loop = std::prev(after)->second;
    return is_in_one_block(loop.header, phi) && label(phi[3]) < loop.header &&
           stepped_from(phi[4]).result() == phi[1] && label(phi[5]) >= loop.continuing && label(phi[5]) < loop.end &&
           use < loop.end && is_uniform(phi[2], use);
  }

  // A variable that is set just before a loop, and changed only where the loop continues.
  [[nodiscard]] bool is_counting_variable(const Instruction& load, Place use) {
    const Instruction variable = module_.definition(load[2]);
    const std::vector<Instruction>& stores = changes_[load[2]];
    if (variable.op != OpVariable || StorageClass(variable[2]) != StorageClass::Function || stores.size() != 2 ||
        stores[0].op != OpStore || stores[1].op != OpStore) {
      return false;
    }
    const auto found = loops_.upper_bound(place_of(stores[0]));
    if (found == loops_.end()) return false;
    const Loop& loop = found->second;
    const Instruction before_step = stepped_from(stores[1][1]);
    return place_of(stores[0]) > loop.block_before && before_step.op == OpLoad && before_step[2] == load[2] &&
           is_in_one_block(loop.continuing, stores[1]) && place_of(stores[1]) < loop.end &&
           place_of(load) > loop.header && use < loop.end && is_uniform(stores[0][1], use);
  }

  [[nodiscard]] bool is_in_one_block(Place label, const Instruction& instruction) const {
    return *std::prev(blocks_.upper_bound(place_of(instruction))) == label;
  }

  const Module& module_;
  std::set<Place> blocks_{nullptr};
  std::map<Place, Loop> loops_;                               // by header
  std::unordered_map<Id, std::vector<Instruction>> changes_;  // all uses of a pointer but loads
  std::unordered_map<Id, Place> last_loads_;                  // through a pointer, or one derived from it
  std::uint32_t steps_ = 0;
};

}  // namespace

bool is_chain_into_constants(const Module& module, const Instruction& instruction) {
  return is_chain(instruction) && StorageClass(module.definition(instruction[0])[1]) == StorageClass::PushConstant;
}

Indexing indexing_of_constants(const seam::Stage& stage) {
  const Module& module = stage.module;
  Indexing indexing = Indexing::none;
  for (const std::span<const Instruction> function : module.reached()) {
    std::optional<Prover> prover;
    for (const Instruction& chain : function) {
      if (!is_chain_into_constants(module, chain) ||
          std::ranges::all_of(chain.from(3), [&](Id index) { return module.constant(index).has_value(); }))
        continue;
      if (!prover) prover.emplace(module, function);
      if (!prover->has_uniform_indices(chain)) return Indexing::any;
      indexing = Indexing::uniform;
    }
  }
  return indexing;
}

}  // namespace fenceline::vulkan::rewrite
