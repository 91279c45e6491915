#pragma once

#include <fenceline/render/list.hpp>
#include <fenceline/seam/spirv.hpp>
#include <set>
#include <unordered_set>

namespace fenceline::vulkan::rewrite {

using namespace seam::spirv;
using Operands = List<Word>;

// Makes a new module from a parsed one: its declarations with some added, and whatever code is emitted.
class Editor {
 public:
  explicit Editor(const Module& module);

  Id new_id() { return bound_++; }
  void require(Capability capability) { capabilities_.insert(capability); }
  // Unless the module's version includes it.
  void require(std::string_view extension, Word core_since);
  void require_addresses();

  // These reuse what the module has, as SPIR-V demands of most types.
  Id type(Op op, const Operands& operands) { return find_or_add(op, 0, operands); }
  Id word_type() { return type(Op::OpTypeInt, {32, 0}); }
  Id words_type(Word count) { return type(Op::OpTypeVector, {word_type(), count}); }
  Id pointer(StorageClass storage, Id pointee) {
    return type(Op::OpTypePointer, {static_cast<Word>(storage), pointee});
  }
  Id constant(Word value) { return find_or_add(Op::OpConstant, word_type(), {value}); }
  Id constant(const Instruction& integer_type, Word value);

  Id glsl_functions();
  // A type that can take decorations of its own.
  Id add_type(Op op, const Operands& operands) { return declare(op, 0, operands); }
  Id add_variable(StorageClass storage, Id type);
  // Unless it has been so decorated.
  void decorate(Id id, Decoration decoration, const Operands& values = {}, std::optional<Word> member = {});
  // Takes a variable out of the entry point's interface. It stays declared, for whatever else names it.
  void hide(Id variable) { hidden_.insert(variable); }
  [[nodiscard]] bool is_hidden(Id variable) const { return hidden_.contains(variable); }

  void emit(Op op, const Operands& operands) { append(code_, op, operands); }
  // An instruction with a result, which is a new id unless one is given.
  Id value(Op op, Id type, const Operands& operands, Id result = 0);

  // The lesser of two integers, taken as unsigned.
  Id at_most(Id integer, Id first, Id second) {
    return value(Op::OpSelect, integer,
                 {value(Op::OpULessThan, type(Op::OpTypeBool, {}), {first, second}), first, second});
  }

  [[nodiscard]] Words finish() const;

 private:
  Id find_or_add(Op op, Id type, const Operands& operands);
  Id declare(Op op, Id type, const Operands& operands);
  void append_entry_point(Words& words) const;

  const Module& module_;
  Id bound_;
  Id glsl_functions_ = 0;
  Words imports_;
  bool uses_addresses_ = false;
  std::set<Capability> capabilities_;
  std::set<std::string> extensions_;
  std::map<Words, Id> known_;  // by opcode, type and operands
  std::set<std::tuple<Id, std::optional<Word>, Decoration>> decorated_;
  std::unordered_set<Id> hidden_;
  Words interface_;
  Words decorations_;
  Words declarations_;
  Words code_;
};

}  // namespace fenceline::vulkan::rewrite
