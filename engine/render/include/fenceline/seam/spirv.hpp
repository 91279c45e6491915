// As much of SPIR-V's binary form as it takes to find a shader's declarations.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace fenceline::seam::spirv {

// clang-format off
enum Op : std::uint16_t {
  op_name = 5, op_member_name = 6, op_entry_point = 15, op_execution_mode = 16, op_capability = 17,
  op_type_bool = 20, op_type_int = 21, op_type_float = 22, op_type_vector = 23, op_type_matrix = 24, op_type_image = 25, op_type_sampled_image = 27,
  op_type_array = 28, op_type_runtime_array = 29, op_type_struct = 30, op_type_pointer = 32, op_constant = 43,
  op_spec_constant = 50, op_function = 54, op_function_end = 56, op_function_call = 57, op_variable = 59, op_load = 61, op_access_chain = 65,
  op_decorate = 71, op_member_decorate = 72, op_integer_add = 128,
};
enum Decoration : std::uint32_t {
  row_major = 4, array_stride = 6, matrix_stride = 7, built_in = 11, non_writable = 24, location = 30, binding = 33, descriptor_set = 34, offset = 35
};
enum StorageClass : std::uint32_t { uniform_constant = 0, input = 1, uniform = 2, output = 3, workgroup = 4 };
// clang-format on

/// Whether an instruction declares one of the types that Module::type knows.
constexpr bool is_type(Op op) { return op >= op_type_bool && op <= op_type_pointer; }

/// The words before the first instruction, and which of them holds the next unused id.
inline constexpr std::size_t header_words = 5;
inline constexpr std::size_t id_bound_word = 3;

/// One instruction.
struct Instruction {
  Op op{};
  std::span<const std::uint32_t> operands{};

  /// An operand; 0, which is no id, if the instruction is too short.
  std::uint32_t operator[](std::size_t index) const { return index < operands.size() ? operands[index] : 0; }
  /// The string that starts at an operand.
  [[nodiscard]] std::string_view string(std::size_t index) const;
};

/// A variable outside any function.
struct Variable {
  std::uint32_t id = 0;
  std::uint32_t pointer_type = 0;
  std::uint32_t type = 0;
  StorageClass storage{};
  std::string_view name{};
  std::optional<std::uint32_t> set{};
  std::optional<std::uint32_t> binding{};
  std::optional<std::uint32_t> location{};
  bool read_only = false;
};

/// A module, as views of its words.
struct Module {
  std::vector<Instruction> instructions;
  std::vector<Variable> variables;
  std::unordered_map<std::uint32_t, Instruction> definitions;  ///< of types and constants
  std::unordered_multimap<std::uint32_t, Instruction> decorations;

  /// Splits a module. Gives nothing if the words are not SPIR-V, or not all of it.
  static std::optional<Module> parse(std::span<const std::uint32_t> words);
  /// The instruction that defines a type or a constant; an empty one if there is none.
  [[nodiscard]] Instruction type(std::uint32_t id) const;
  /// The value of an integer constant; 0 if it is not one.
  [[nodiscard]] std::uint32_t constant(std::uint32_t id) const { return type(id)[2]; }
  /// The value of a decoration of a type, or of one of its members.
  [[nodiscard]] std::optional<std::uint32_t> decoration(std::uint32_t id, Decoration wanted,
                                                        std::optional<std::uint32_t> member = {}) const;
  /// The least bytes that a value spans. An array without a length counts as empty.
  [[nodiscard]] std::uint64_t size_of(std::uint32_t type_id) const;
  /// The variable with a name, or null.
  [[nodiscard]] const Variable* find(std::string_view name) const;
};

}  // namespace fenceline::seam::spirv
