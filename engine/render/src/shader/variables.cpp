#include "shader/variables.hpp"

#include <algorithm>
#include <unordered_set>

namespace fenceline::detail {
namespace {

using namespace seam::spirv;
using enum Op;

enum Mark : std::uint8_t { written = 1, compared = 2, sampled = 4 };

// What an instruction does to an image, or to what a pointer reaches.
std::optional<std::pair<Id, Mark>> effect_of(const Instruction& instruction) {
  switch (instruction.op) {
    case OpStore:
    case OpCopyMemory:
    case OpCopyMemorySized:
    case OpAtomicStore:
    case OpImageWrite: return {{instruction[0], written}};
    case OpImageSampleDrefImplicitLod:
    case OpImageSampleDrefExplicitLod:
    case OpImageSampleProjDrefImplicitLod:
    case OpImageSampleProjDrefExplicitLod:
    case OpImageDrefGather:
    case OpImageSparseSampleDrefImplicitLod:
    case OpImageSparseSampleDrefExplicitLod:
    case OpImageSparseDrefGather: return {{instruction[2], compared}};
    case OpImageSampleImplicitLod:
    case OpImageSampleExplicitLod:
    case OpImageSampleProjImplicitLod:
    case OpImageSampleProjExplicitLod:
    case OpImageGather:
    case OpImageSparseSampleImplicitLod:
    case OpImageSparseSampleExplicitLod:
    case OpImageSparseGather: return {{instruction[2], sampled}};
    default: break;
  }
  if (instruction.op > OpAtomicLoad && instruction.op <= OpAtomicXor) return {{instruction[2], written}};
  return std::nullopt;
}

// Follows pointers, images and samplers back to the variables that they may have come from.
class Flow {
 public:
  explicit Flow(const Module& module) : module_(module) {
    for (const std::span<const Instruction> function : module.reached()) {
      for (const Instruction& instruction : function) {
        if (instruction.op == OpFunctionParameter) parameters_[function[0][1]].push_back(instruction[1]);
      }
    }
    for (const std::span<const Instruction> function : module.reached()) {
      for (const Instruction& instruction : function) {
        if (!module.is_debug_info(instruction)) follow(instruction, function[0][1]);
      }
    }
    for (const auto& [id, _] : pending_) writes_by_address_ |= is_address(id);
    spread_marks();
  }

  [[nodiscard]] bool is_used(Id id) const { return used_.contains(id); }
  [[nodiscard]] bool has(Id id, Mark mark) const { return marks_.contains(id) && (marks_.at(id) & mark) != 0; }
  [[nodiscard]] bool writes_by_address() const { return writes_by_address_; }

 private:
  [[nodiscard]] bool is_address(Id value) const {
    const Instruction type = module_.type_of(value);
    return type.op == OpTypePointer && StorageClass(type[1]) == StorageClass::PhysicalStorageBuffer;
  }

  // An address that is loaded from a block leads elsewhere, so it does not count.
  [[nodiscard]] bool leads_to_a_variable(Id value) const {
    Instruction type = module_.type_of(value);
    while (type.op == OpTypeArray) type = module_.definition(type[1]);
    return type.op == OpTypeImage || type.op == OpTypeSampler || type.op == OpTypeSampledImage ||
           (type.op == OpTypePointer && !is_address(value));
  }

  void link(Id to, Id from) {
    if (leads_to_a_variable(from)) sources_.emplace(to, from);
  }

  void follow(const Instruction& instruction, Id function) {
    const auto [first, end] = instruction.pointer_operands();
    const std::span<const Word> pointers = instruction.operands.subspan(first, end - first);
    used_.insert(pointers.begin(), pointers.end());
    const auto effect = effect_of(instruction);
    if (effect) pending_.push_back(*effect);

    const Id result = instruction.result();
    switch (instruction.op) {
      case OpStore: link(instruction[0], instruction[1]); return;
      case OpReturnValue: link(function, instruction[0]); return;
      case OpSampledImage: link(result, instruction[3]); [[fallthrough]];
      case OpImage:
      case OpCompositeExtract: link(result, instruction[2]); return;
      case OpFunctionCall: {
        const std::vector<Id>& parameters = parameters_[instruction[2]];
        for (std::size_t index = 0; index < std::min(parameters.size(), pointers.size()); ++index)
          link(parameters[index], pointers[index]);
        sources_.emplace(result, instruction[2]);
        return;
      }
      default: break;
    }
    // What an extension does with a pointer is not known, so it counts as a write.
    const bool unknown = instruction.op == OpExtInst || instruction.op > OpPtrDiff;
    for (const Id pointer : pointers) {
      if (leads_to_a_variable(result)) link(result, pointer);
      if (unknown && module_.type_of(pointer).op == OpTypePointer) pending_.emplace_back(pointer, written);
    }
  }

  void spread_marks() {
    while (!pending_.empty()) {
      const auto [id, mark] = pending_.back();
      pending_.pop_back();
      if (has(id, mark)) continue;
      marks_[id] |= mark;
      for (auto [source, end] = sources_.equal_range(id); source != end; ++source)
        pending_.emplace_back(source->second, mark);
    }
  }

  const Module& module_;
  std::unordered_map<Id, std::vector<Id>> parameters_;
  std::unordered_multimap<Id, Id> sources_;
  std::unordered_set<Id> used_;
  std::vector<std::pair<Id, Mark>> pending_;
  std::unordered_map<Id, std::uint8_t> marks_;
  bool writes_by_address_ = false;
};

}  // namespace

std::string name_of(const Module& module, Id variable) {
  Id type = module.type_of(variable)[2];
  while (module.definition(type).op == OpTypeArray) type = module.definition(type)[1];
  const std::string_view name = module.name(module.name(variable).empty() ? type : variable);
  return name.empty() ? seam::text("%", variable) : std::string(name);
}

void find_variables(seam::Stage& stage) {
  const Module& module = stage.module;
  const Flow flow(module);
  stage.writes_by_address = flow.writes_by_address();
  for (const Instruction& instruction : module.preamble()) {
    const Id id = instruction[1];
    if (instruction.op != OpVariable || !flow.is_used(id)) continue;
    const StorageClass storage{instruction[2]};
    const bool is_bound = storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
                          storage == StorageClass::StorageBuffer;
    stage.variables.push_back(
        {.id = id,
         .type = module.type_of(id)[2],
         .storage = storage,
         .name = name_of(module, id),
         .set = is_bound ? std::optional(module.decoration(id, Decoration::DescriptorSet).value_or(0)) : std::nullopt,
         .binding = module.decoration(id, Decoration::Binding).value_or(0),
         .written = flow.has(id, written) && !module.decoration(id, Decoration::NonWritable),
         .compared = flow.has(id, compared),
         .sampled = flow.has(id, sampled)});
  }
}

}  // namespace fenceline::detail
