// Looking things up in a parsed module.
#include <algorithm>
#include <fenceline/seam/spirv.hpp>

namespace fenceline::seam::spirv {

using enum Op;

std::string_view Instruction::string(std::size_t index) const {
  const std::span<const Word> words = from(index);
  const std::string_view padded(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return padded.substr(0, padded.find('\0'));
}

Id Instruction::result() const {
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(op, &has_result, &has_type);
  return has_result ? (*this)[has_type ? 1 : 0] : 0;
}

Id Instruction::result_type() const {
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(op, &has_result, &has_type);
  return has_type ? (*this)[0] : 0;
}

std::pair<std::size_t, std::size_t> Instruction::pointer_operands() const {
  constexpr Op first_of_an_extension{4096};
  const auto range = [&](std::size_t first, std::size_t end = SIZE_MAX) {
    return std::pair(std::min(first, operands.size()), std::min(end, operands.size()));
  };
  switch (op) {
    case OpAtomicStore:
    case OpReturnValue: return range(0, 1);
    case OpStore:
    case OpCopyMemory:
    case OpCopyMemorySized: return range(0, 2);
    case OpLoad:
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
    case OpArrayLength:
    case OpImageTexelPointer:
    case OpCopyObject:
    case OpBitcast:
    case OpConvertPtrToU: return range(2, 3);
    case OpPhi:
    case OpSelect:
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff: return range(2);
    case OpFunctionCall: return range(3);
    case OpVariable: return range(3, 4);
    case OpExtInst: return range(4);
    default: break;
  }
  if (op >= OpAtomicLoad && op <= OpAtomicXor) return range(2, 3);
  return op >= first_of_an_extension ? range(result() == 0 ? 0 : 2) : range(0, 0);
}

void append(Words& words, Op op, std::span<const Word> operands) {
  words.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | static_cast<Word>(op));
  words.insert(words.end(), operands.begin(), operands.end());
}

Words header(Word version, Id bound) { return {spv::MagicNumber, version, 0, bound, 0}; }

Word Module::version() const { return words_[1]; }
Id Module::bound() const { return words_[3]; }

Words Module::words(bool folded) const {
  Words words = header(version(), bound());
  for (const std::span<const Instruction> part : {preamble(), code()}) {
    for (const Instruction& instruction : part) {
      const auto value = folded && instruction.op == OpSpecConstantOp ? constant(instruction[1]) : std::nullopt;
      if (value && definition(instruction[0])[1] == 32) {
        append(words, OpConstant, std::array{instruction[0], instruction[1], static_cast<Word>(*value)});
      } else {
        append(words, instruction.op, instruction.operands);
      }
    }
  }
  return words;
}

namespace {

template <class Map>
std::optional<typename Map::mapped_type> look_up(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Instruction Module::definition(Id id) const { return look_up(definitions_, id).value_or(Instruction{}); }

std::optional<std::uint64_t> Module::constant(Id id, std::optional<Word> component) const {
  return look_up(constants_, {id, component});
}

std::optional<Word> Module::decoration(Id id, Decoration wanted, std::optional<Word> member) const {
  return look_up(decorations_, {id, member, wanted});
}

std::string_view Module::name(Id id, std::optional<Word> member) const {
  return look_up(names_, {id, member}).value_or("");
}

bool Module::is_debug_info(const Instruction& instruction) const {
  return instruction.op == OpExtInst &&
         definition(instruction[2]).string(1).find("DebugInfo") != std::string_view::npos;
}

MatrixLayout Module::matrix_layout(Id structure, Word member) const {
  return {decoration(structure, Decoration::MatrixStride, member),
          decoration(structure, Decoration::RowMajor, member).has_value()};
}

// Where no offsets or strides are given, parts follow one another without padding.
std::uint64_t Module::size_of(Id type, MatrixLayout matrices) const {
  const auto repeated = [](std::uint64_t count, std::optional<Word> stride, std::uint64_t element) {
    const std::uint64_t before_last = std::clamp<std::uint64_t>(count, 1, INT32_MAX) - 1;
    return std::min<std::uint64_t>(before_last * (stride ? *stride : element) + element, UINT32_MAX);
  };
  const Instruction defined = definition(type);
  switch (defined.op) {
    case OpTypeBool: return 4;
    case OpTypeInt:
    case OpTypeFloat: return defined[1] / 8;
    case OpNop:  // while parsing, a pointer that is declared ahead
    case OpTypePointer: return 8;
    case OpTypeVector: return repeated(defined[2], {}, size_of(defined[1]));
    case OpTypeMatrix: {
      const Instruction column = definition(defined[1]);
      const auto [lines, length] =
          matrices.by_rows ? std::pair(column[2], defined[2]) : std::pair(defined[2], column[2]);
      return repeated(lines, matrices.stride, repeated(length, {}, size_of(column[1])));
    }
    case OpTypeArray:
      return repeated(constant(defined[2]).value_or(1), decoration(type, Decoration::ArrayStride),
                      size_of(defined[1], matrices));
    case OpTypeStruct: return look_up(structure_sizes_, type).value_or(0);
    default: return 0;
  }
}

}  // namespace fenceline::seam::spirv
