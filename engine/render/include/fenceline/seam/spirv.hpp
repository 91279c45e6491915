// SPIR-V's binary form. Any words can be parsed, and whatever parses can be walked, without a crash; but nothing here
// checks what the code computes.
#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <cstdint>
#include <fenceline/render/result.hpp>
#include <fenceline/render/shader.hpp>
#include <map>
#include <optional>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace fenceline::seam::spirv {

using spv::BuiltIn;
using spv::Capability;
using spv::Decoration;
using spv::Id;
using spv::Op;
using spv::StorageClass;
using Word = std::uint32_t;
using Words = std::vector<Word>;

constexpr Word version_number(Word major, Word minor) { return major << 16 | minor << 8; }

/// One instruction.
struct Instruction {
  Op op{};
  std::span<const Word> operands{};

  /// An operand; 0, which is no id, if the instruction is too short.
  Word operator[](std::size_t index) const { return index < operands.size() ? operands[index] : 0; }
  [[nodiscard]] std::span<const Word> from(std::size_t index) const {
    return operands.subspan(std::min(index, operands.size()));
  }
  /// The string that starts at an operand, and the operands after it.
  [[nodiscard]] std::string_view string(std::size_t index) const;
  [[nodiscard]] std::span<const Word> after_string(std::size_t index) const {
    return from(index + string(index).size() / sizeof(Word) + 1);
  }
  /// These two give 0 if it has none.
  [[nodiscard]] Id result() const;
  [[nodiscard]] Id result_type() const;
  /// The indices, from `first` to before `second`, of the operands that may be pointers. None of them is a literal,
  /// unless the instruction comes from an extension.
  [[nodiscard]] std::pair<std::size_t, std::size_t> pointer_operands() const;
};

void append(Words& words, Op op, std::span<const Word> operands);
/// The words of a module that come before its instructions.
[[nodiscard]] Words header(Word version, Id bound);

/// How the member that holds a matrix lays it out.
struct MatrixLayout {
  std::optional<Word> stride{};
  bool by_rows = false;
};

/// A module, cut down to one entry point and the functions that it calls, with its specialization constants fixed.
class Module {
 public:
  /// Errors are the end of a sentence about the shader. With no stage, it takes any of the engine's three.
  static Result<Module> parse(const Shader& shader, std::optional<spv::ExecutionModel> stage,
                              std::span<const Specialization> values = {});
  Module(Module&&) = default;
  Module& operator=(Module&&) = default;

  [[nodiscard]] Word version() const;
  [[nodiscard]] Id bound() const;
  [[nodiscard]] const Instruction& entry() const { return entry_; }
  [[nodiscard]] spv::ExecutionModel stage() const { return spv::ExecutionModel(entry_[0]); }
  /// All that comes before the functions; all of those; and the ones that the entry point reaches.
  [[nodiscard]] std::span<const Instruction> preamble() const { return preamble_; }
  [[nodiscard]] std::span<const Instruction> code() const { return code_; }
  [[nodiscard]] std::span<const std::span<const Instruction>> reached() const { return reached_; }
  /// `folded` replaces each expression for a 32-bit constant with its value.
  [[nodiscard]] Words words(bool folded) const;

  /// The instruction with a result; an empty one if there is none. The parts of a type come before it.
  [[nodiscard]] Instruction definition(Id id) const;
  [[nodiscard]] Instruction type_of(Id value) const { return definition(definition(value).result_type()); }
  /// The value of an integer or boolean constant, or of one component of a vector of them, with no sign.
  [[nodiscard]] std::optional<std::uint64_t> constant(Id id, std::optional<Word> component = {}) const;
  [[nodiscard]] std::optional<Word> decoration(Id id, Decoration wanted, std::optional<Word> member = {}) const;
  /// Empty if it has been stripped.
  [[nodiscard]] std::string_view name(Id id, std::optional<Word> member = {}) const;
  /// Whether an instruction is only for debuggers, and uses nothing that it names.
  [[nodiscard]] bool is_debug_info(const Instruction& instruction) const;

  [[nodiscard]] MatrixLayout matrix_layout(Id structure, Word member) const;
  /// The least bytes that a value spans, up to 4 GiB. An array without a length counts as empty.
  [[nodiscard]] std::uint64_t size_of(Id type, MatrixLayout matrices = {}) const;

 private:
  class Parser;
  Module() = default;

  Words words_;  // which every instruction views
  Instruction entry_;
  std::vector<Instruction> preamble_;
  std::vector<Instruction> code_;
  std::vector<std::span<const Instruction>> reached_;
  std::unordered_map<Id, Instruction> definitions_;
  std::map<std::pair<Id, std::optional<Word>>, std::uint64_t> constants_;
  std::unordered_map<Id, std::uint64_t> structure_sizes_;
  std::map<std::tuple<Id, std::optional<Word>, Decoration>, Word> decorations_;
  std::map<std::pair<Id, std::optional<Word>>, std::string_view> names_;
};

}  // namespace fenceline::seam::spirv
