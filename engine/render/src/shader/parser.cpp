// Turns words into a Module.
#include <algorithm>
#include <fenceline/seam/text.hpp>
#include <unordered_set>

#include "shader/constants.hpp"

namespace fenceline::seam::spirv {
namespace {

using enum Op;
using spv::ExecutionModel;

constexpr std::size_t header_words = 5;
constexpr Id most_ids = 1 << 22;  // these two are SPIR-V's own limits
constexpr std::uint32_t deepest_type = 255;

template <class... Parts>
Error refusal(const Parts&... parts) {
  return {ErrorCode::misuse, text(parts...)};
}
Error malformed() { return refusal("is not SPIR-V, or has been cut off"); }

std::string_view name_of(std::optional<ExecutionModel> stage) {
  if (!stage) return "vertex, fragment or compute";
  return stage == ExecutionModel::Vertex ? "vertex" : stage == ExecutionModel::Fragment ? "fragment" : "compute";
}

// The types that a type is made of.
std::span<const Word> parts_of(const Instruction& type) {
  switch (type.op) {
    case OpTypeStruct: return type.from(1);
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeImage:
    case OpTypeSampledImage:
    case OpTypeArray:
    case OpTypeRuntimeArray: return type.from(1).first(type.operands.size() > 1 ? 1 : 0);
    default: return {};
  }
}

// What HLSL compilers add for reflection, which a driver takes only with an extension.
bool is_hlsl_annotation(const Instruction& instruction) {
  if (instruction.op == OpExtension) return instruction.string(0).starts_with("SPV_GOOGLE_");
  const Op op = instruction.op;
  if (op == OpDecorateString || op == OpMemberDecorateString) return true;
  const Decoration which{instruction[op == OpMemberDecorate ? 2 : 1]};
  return (op == OpDecorate || op == OpDecorateId || op == OpMemberDecorate) &&
         (which == Decoration::UserSemantic || which == Decoration::UserTypeGOOGLE ||
          which == Decoration::CounterBuffer);
}

}  // namespace

class Module::Parser {
 public:
  Parser(Module& module, std::span<const Specialization> values) : module_(module) {
    for (const Specialization& value : values) values_.emplace(value.id, &value);
  }

  Result<> parse(const Shader& shader, std::optional<ExecutionModel> stage) {
    FENCELINE_TRY(split(shader.spirv));
    FENCELINE_TRY(find_functions());
    FENCELINE_TRY(choose_entry(shader.entry, stage));
    for (Instruction instruction : declarations_) {
      if (is_left_out(instruction)) continue;
      FENCELINE_TRY(declare(instruction));
      module_.preamble_.push_back(instruction);
    }
    for (const Instruction& instruction : module_.code_)
      FENCELINE_TRY(parts_of(instruction).empty() ? define(instruction) : malformed());
    find_reached();
    return {};
  }

 private:
  Result<> split(std::span<const Word> given) {
    if (given.size() < header_words || given[0] != spv::MagicNumber) return malformed();
    module_.words_.assign(given.begin(), given.end());
    if (module_.bound() > most_ids) return refusal("has more than ", most_ids, " ids");
    if (module_.version() < version_number(1, 0) || module_.version() > version_number(1, 6))
      return refusal("has a version of SPIR-V other than 1.0 to 1.6; compile it for Vulkan 1.3 or earlier");
    for (auto rest = std::span<const Word>(module_.words_).subspan(header_words); !rest.empty();) {
      const std::size_t length = rest[0] >> spv::WordCountShift;
      if (length == 0 || length > rest.size()) return malformed();
      const Instruction instruction{Op(rest[0] & spv::OpCodeMask), rest.subspan(1, length - 1)};
      (instruction.op == OpFunction || !module_.code_.empty() ? module_.code_ : declarations_).push_back(instruction);
      rest = rest.subspan(length);
    }
    return {};
  }

  // Functions come last, and an entry point or a call names each, so a cut leaves one unfinished or missing.
  Result<> find_functions() {
    const std::span<const Instruction> code = module_.code_;
    std::optional<std::size_t> start;
    for (std::size_t index = 0; index < code.size(); ++index) {
      if (code[index].op == OpFunction && std::exchange(start, index)) return malformed();
      if (code[index].op != OpFunctionEnd) continue;
      if (!start) return malformed();
      functions_[code[*start][1]] = code.subspan(*start, index + 1 - *start);
      start.reset();
    }
    const auto names_a_missing_one = [&](const Instruction& instruction) {
      return (instruction.op == OpEntryPoint && !functions_.contains(instruction[1])) ||
             (instruction.op == OpFunctionCall && !functions_.contains(instruction[2]));
    };
    if (start || functions_.empty() || std::ranges::any_of(declarations_, names_a_missing_one) ||
        std::ranges::any_of(code, names_a_missing_one)) {
      return malformed();
    }
    return {};
  }

  Result<> choose_entry(std::string_view wanted, std::optional<ExecutionModel> stage) {
    std::vector<Instruction> entries;
    std::ranges::copy_if(declarations_, std::back_inserter(entries), [&](const Instruction& instruction) {
      const ExecutionModel model{instruction[0]};
      const bool known =
          model == ExecutionModel::Vertex || model == ExecutionModel::Fragment || model == ExecutionModel::GLCompute;
      return instruction.op == OpEntryPoint && known && model == stage.value_or(model);
    });
    if (entries.empty()) return refusal("is not a ", name_of(stage), " shader");
    if (wanted.empty()) wanted = entries.size() == 1 || !stage ? entries[0].string(2) : "main";
    std::string names;
    for (const Instruction& entry : entries) {
      if (entry.string(2) == wanted) {
        module_.entry_ = entry;
        return entry.string(2).size() < entry.from(2).size_bytes() ? Result<>() : malformed();
      }
      names += text(names.empty() ? "\"" : ", \"", entry.string(2), "\"");
    }
    return refusal("has no ", name_of(stage), " entry point \"", wanted, "\"; set Shader::entry to one of ", names);
  }

  bool is_left_out(const Instruction& instruction) {
    if (instruction.op == OpEntryPoint) return instruction.operands.data() != module_.entry_.operands.data();
    if (instruction.op == OpExecutionMode || instruction.op == OpExecutionModeId)
      return instruction[0] != module_.entry_[1];
    if (instruction.op == OpDecorate && Decoration(instruction[1]) == Decoration::SpecId) {
      constant_ids_[instruction[0]] = instruction[2];
      return true;
    }
    return is_hlsl_annotation(instruction);
  }

  Result<> define(const Instruction& instruction) {
    const Id id = instruction.result();
    if (id != 0 && (id >= module_.bound() || !module_.definitions_.emplace(id, instruction).second)) return malformed();
    return {};
  }

  Result<> declare(Instruction& instruction) {
    switch (instruction.op) {
      case OpName: module_.names_[{instruction[0], std::nullopt}] = instruction.string(1); break;
      case OpMemberName: module_.names_[{instruction[0], instruction[1]}] = instruction.string(2); break;
      case OpDecorate:
        module_.decorations_[{instruction[0], std::nullopt, Decoration(instruction[1])}] = instruction[2];
        break;
      case OpMemberDecorate:
        module_.decorations_[{instruction[0], instruction[1], Decoration(instruction[2])}] = instruction[3];
        break;
      case OpDecorationGroup:
        return refusal("has decoration groups, which SPIR-V has deprecated; run spirv-opt --flatten-decorations");
      case OpSpecConstant:
      case OpSpecConstantTrue:
      case OpSpecConstantFalse: FENCELINE_TRY(specialize(instruction)); break;
      default: break;
    }
    FENCELINE_TRY(measure(instruction));
    FENCELINE_TRY(define(instruction));
    if (instruction.result_type() != 0) keep_values(instruction);
    return {};
  }

  void keep_values(const Instruction& constant) {
    const auto keep = [&](std::optional<Word> component) {
      if (const auto value = evaluate(module_, constant, component))
        module_.constants_[{constant.result(), component}] = *value;
    };
    const Instruction type = module_.definition(constant[0]);
    if (type.op != OpTypeVector) return keep({});
    for (Word component = 0; component < std::min(type[2], 4U); ++component) keep(component);
  }

  // Makes an ordinary constant of it, so that the layout that is read here is the one that every backend compiles.
  Result<> specialize(Instruction& constant) {
    const bool is_number = constant.op == OpSpecConstant;
    constant.op = is_number ? OpConstant : constant.op == OpSpecConstantTrue ? OpConstantTrue : OpConstantFalse;
    const auto id = constant_ids_.find(constant[1]);
    const auto given = id != constant_ids_.end() ? values_.find(id->second) : values_.end();
    if (given == values_.end()) return {};
    const std::optional<std::uint64_t> bits = encode(*given->second, module_.definition(constant[0]));
    if (!bits) {
      const std::string_view name = module_.name(constant[1]);
      return refusal("declares specialization constant ", id->second, name.empty() ? "" : text(" (\"", name, "\")"),
                     " with a type that cannot hold the value given");
    }
    if (!is_number) constant.op = *bits != 0 ? OpConstantTrue : OpConstantFalse;
    const std::span<const Word> value = constant.from(2);
    const auto at = static_cast<std::size_t>(value.data() - module_.words_.data());
    for (std::size_t word = 0; word < std::min<std::size_t>(value.size(), 2); ++word)
      module_.words_[at + word] = static_cast<Word>(*bits >> 32 * word);
    return {};
  }

  // Sees to it that every walk down a type ends soon.
  Result<> measure(const Instruction& type) {
    std::uint32_t depth = 0;
    for (const Id part : parts_of(type)) {
      if (module_.definition(part).op == OpNop && !forward_pointers_.contains(part)) return malformed();
      depth = std::max(depth, depths_[part] + 1);
    }
    if (depth > deepest_type) return refusal("nests types more than ", deepest_type, " deep");
    if (depth > 0) depths_[type[0]] = depth;
    if (type.op == OpTypeForwardPointer) forward_pointers_.insert(type[0]);
    if (forward_pointers_.contains(type.result()) && type.op != OpTypePointer) return malformed();
    if (type.op == OpTypeMatrix && module_.definition(type[1]).op != OpTypeVector) return malformed();
    if (const std::uint64_t length = module_.constant(type[2]).value_or(0);
        type.op == OpTypeArray && (length == 0 || length > INT32_MAX)) {
      return refusal("has an array whose length is not from 1 to ", INT32_MAX,
                     ", or cannot be worked out; are its specialization constants right?");
    }
    if (type.op != OpTypeStruct) return {};

    std::uint64_t end = 0;
    for (Word member = 0; const Id part : parts_of(type)) {
      const std::optional<Word> start = module_.decoration(type[0], Decoration::Offset, member);
      end = std::max(end, (start ? *start : end) + module_.size_of(part, module_.matrix_layout(type[0], member)));
      ++member;
    }
    module_.structure_sizes_[type[0]] = std::min<std::uint64_t>(end, UINT32_MAX);
    return {};
  }

  void find_reached() {
    std::vector<Id> pending{module_.entry_[1]};
    while (!pending.empty()) {
      const auto function = functions_.extract(pending.back());
      pending.pop_back();
      if (!function) continue;
      module_.reached_.push_back(function.mapped());
      for (const Instruction& instruction : function.mapped()) {
        if (instruction.op == OpFunctionCall) pending.push_back(instruction[2]);
      }
    }
  }

  Module& module_;
  std::unordered_map<std::uint32_t, const Specialization*> values_;
  std::vector<Instruction> declarations_;
  std::unordered_map<Id, std::span<const Instruction>> functions_;
  std::unordered_map<Id, Word> constant_ids_;
  std::unordered_map<Id, std::uint32_t> depths_;
  std::unordered_set<Id> forward_pointers_;
};

Result<Module> Module::parse(const Shader& shader, std::optional<ExecutionModel> stage,
                             std::span<const Specialization> values) {
  Module module;
  FENCELINE_TRY(Parser(module, values).parse(shader, stage));
  return module;
}

}  // namespace fenceline::seam::spirv
