#include "rewrite/rewrite.hpp"

#include <algorithm>
#include <bit>

#include "rewrite/record_reads.hpp"
#include "rewrite/uniform_indices.hpp"

namespace fenceline::vulkan::rewrite {
namespace {

using enum Op;

class Rewriter {
 public:
  Rewriter(const Plan& plan, const seam::Program& program, const seam::Stage& stage, bool may_store)
      : plan_(plan),
        may_store_(may_store),
        module_(stage.module),
        editor_(module_),
        reads_(editor_, program, stage, plan) {
    for (const seam::Variable& variable : stage.variables) variables_[variable.id] = &variable;
  }

  Words run() {
    for (const Instruction& instruction : module_.preamble()) adjust_declaration(instruction);
    std::unordered_set<const Instruction*> reached;
    for (const std::span<const Instruction> function : module_.reached()) reached.insert(function.data());
    const Instruction* const start = start_of_entry();
    bool is_reached = false;
    for (const Instruction& instruction : module_.code()) {
      if (instruction.op == OpFunction) is_reached = reached.contains(&instruction);
      if (!is_reached || !replace(instruction)) editor_.emit(instruction.op, instruction.operands);
      if (&instruction == start) reads_.emit_prologue();
    }
    return editor_.finish();
  }

 private:
  // A pointer into a block that is now read by address.
  struct Address {
    Id id;
    Id pointee;
    std::uint32_t alignment;
    MatrixLayout matrices{};
    Id variable = 0;
    Word member_offset = 0;  // of the last member that it went into
  };

  void adjust_declaration(const Instruction& instruction) {
    const auto is_position = [&](std::size_t at) {
      return Decoration(instruction[at]) == Decoration::BuiltIn && BuiltIn(instruction[at + 1]) == BuiltIn::Position;
    };
    if (instruction.op == OpDecorate && is_position(1)) editor_.decorate(instruction[0], Decoration::Invariant);
    if (instruction.op == OpMemberDecorate && is_position(2))
      editor_.decorate(instruction[0], Decoration::Invariant, {}, instruction[1]);
    if (instruction.op == OpTypePointer && is_for_writing(StorageClass(instruction[1])))
      writable_types_.insert(instruction[2]);
    if (instruction.op != OpVariable) return;

    // Vulkan wants a source or a target for all that the interface lists, used or not.
    const Id id = instruction[1];
    const StorageClass storage{instruction[2]};
    const bool is_color =
        storage == StorageClass::Output && module_.stage() == spv::ExecutionModel::Fragment && instruction[3] == 0;
    const bool needs_partner =
        module_.decoration(id, Decoration::Binding) || storage == StorageClass::PushConstant ||
        ((storage == StorageClass::Input || is_color) && !module_.decoration(id, Decoration::BuiltIn));
    if (needs_partner && !variables_.contains(id)) editor_.hide(id);
    // And where a stage cannot store, it wants to be told that it does not.
    if (!may_store_ && variables_.contains(id) && is_storage(*variables_[id]))
      editor_.decorate(id, Decoration::NonWritable);
  }

  static bool is_for_writing(StorageClass storage) {
    return storage == StorageClass::StorageBuffer || storage == StorageClass::PhysicalStorageBuffer;
  }

  [[nodiscard]] bool is_storage(const seam::Variable& variable) const {
    constexpr Word for_storage = 2;
    Instruction type = module_.definition(variable.type);
    if (type.op == OpTypeArray) type = module_.definition(type[1]);
    return variable.storage == StorageClass::StorageBuffer || module_.decoration(type[0], Decoration::BufferBlock) ||
           (type.op == OpTypeImage && type[6] == for_storage);
  }

  // The last of the entry point's label and variables, which nothing may come before.
  [[nodiscard]] const Instruction* start_of_entry() const {
    const Instruction* start = nullptr;
    for (const Instruction& instruction : module_.reached()[0]) {
      if (instruction.op == OpVariable || (instruction.op == OpLabel && start == nullptr)) start = &instruction;
    }
    return start;
  }

  [[nodiscard]] Role role(Id id) const {
    if (addresses_.contains(id)) return Role::block;
    if (into_attributes_.contains(id)) return Role::attribute;
    const auto found = variables_.find(id);
    const Role own = found != variables_.end() ? role_of(module_, *found->second) : Role::none;
    return reads_.moves(id) || (own == Role::draw_index && plan_.merged) ? own : Role::none;
  }

  // Returns false if the instruction stays as it is.
  bool replace(const Instruction& instruction) {
    const auto [first, end] = instruction.pointer_operands();
    const std::span<const Word> pointers = instruction.operands.subspan(first, end - first);
    if (module_.is_debug_info(instruction))
      return std::ranges::any_of(pointers, [&](Id id) { return editor_.is_hidden(id) || addresses_.contains(id); });
    if (plan_.clamps_constants && is_chain_into_constants(module_, instruction)) return clamp_chain(instruction);
    const auto moved = std::ranges::find_if(pointers, [&](Id id) { return role(id) != Role::none; });
    if (moved == pointers.end()) return false;
    const Id type = instruction[0];
    const Id result = instruction[1];
    switch (role(*moved)) {
      case Role::block: read_block(instruction, address_of(*moved)); break;
      case Role::attribute: read_attribute(instruction, moved - instruction.operands.begin()); break;
      case Role::descriptor: read_table(instruction); break;
      case Role::vertex_index:
        editor_.value(OpISub, type, {editor_.value(OpLoad, type, {*moved}), reads_.place_of(*moved)}, result);
        break;
      case Role::draw_index:
        editor_.value(OpCopyObject, type, {editor_.constant(module_.definition(type), 0)}, result);
        break;
      case Role::none: break;
    }
    return true;
  }

  bool clamp_chain(const Instruction& chain) {
    Address part{0, module_.type_of(chain[2])[2], 1};
    Words operands{chain[2]};
    for (const Id index : chain.from(3)) operands.push_back(step(part, index));
    editor_.value(chain.op, chain[0], operands, chain[1]);
    return true;
  }

  void read_attribute(const Instruction& instruction, std::size_t pointer) {
    Words operands(instruction.operands.begin(), instruction.operands.end());
    if (!into_attributes_.contains(operands[pointer])) operands[pointer] = reads_.copy_of(operands[pointer]);
    if (is_chain(instruction) || instruction.op == OpCopyObject) {
      operands[0] = editor_.pointer(StorageClass::Private, module_.definition(instruction[0])[2]);
      into_attributes_.insert(instruction[1]);
    }
    editor_.emit(instruction.op, operands);
  }

  Address address_of(Id pointer) {
    if (const auto derived = addresses_.find(pointer); derived != addresses_.end()) return derived->second;
    const Instruction block = module_.definition(variables_.at(pointer)->type);
    // So that the driver may move and share the loads, as it would those of the block.
    for (Word member = 0; !writable_types_.contains(block[0]) && member + 1 < block.operands.size(); ++member)
      editor_.decorate(block[0], Decoration::NonWritable, {}, member);
    const Id type = editor_.pointer(StorageClass::PhysicalStorageBuffer, block[0]);
    return {editor_.value(OpBitcast, type, {reads_.place_of(pointer)}),
            block[0],
            seam::RecordLayout::unit_bytes,
            {},
            pointer};
  }

  void read_block(const Instruction& instruction, Address address) {
    constexpr auto aligned = static_cast<Word>(spv::MemoryAccessMask::Aligned);
    if (instruction.op == OpLoad) {
      editor_.value(OpLoad, instruction[0], {address.id, aligned, address.alignment}, instruction[1]);
    } else if (instruction.op == OpArrayLength) {
      enter_member(address, instruction[3]);
      editor_.value(OpCopyObject, instruction[0], {length_of(address)}, instruction[1]);
    } else if (instruction.op == OpCopyMemory) {
      editor_.emit(OpStore,
                   {instruction[0], editor_.value(OpLoad, address.pointee, {address.id, aligned, address.alignment})});
    } else {
      Words chain{address.id};
      for (const Id index : instruction.from(3)) chain.push_back(step(address, index));
      address.id = editor_.value(instruction.op, editor_.pointer(StorageClass::PhysicalStorageBuffer, address.pointee),
                                 chain, instruction[1]);
      addresses_.emplace(address.id, address);
    }
  }

  void enter_member(Address& address, Word member) const {
    const Instruction type = module_.definition(address.pointee);
    address.member_offset = module_.decoration(type[0], Decoration::Offset, member).value_or(0);
    address.matrices = module_.matrix_layout(type[0], member);
    address.pointee = type[std::size_t{member} + 1];
  }

  // Of the array that ends a storage block. No group in a record leaves that empty.
  Id length_of(const Address& array) {
    const Id word = editor_.word_type();
    const Id bytes =
        editor_.value(OpISub, word, {reads_.size_of(array.variable), editor_.constant(array.member_offset)});
    return editor_.value(
        OpUDiv, word,
        {bytes, editor_.constant(module_.decoration(array.pointee, Decoration::ArrayStride).value_or(1))});
  }

  Id as_word(Id integer) {
    const Instruction type = module_.type_of(integer);
    if (type[0] == editor_.word_type()) return integer;
    return editor_.value(type[1] == 32 ? OpBitcast : OpUConvert, editor_.word_type(), {integer});
  }

  // Goes down to a part of what an address points at, and returns the index to use.
  Id step(Address& address, Id index) {
    const Instruction type = module_.definition(address.pointee);
    const std::optional<std::uint64_t> fixed = module_.constant(index);
    const auto move_by = [&](std::uint64_t bytes) {
      address.alignment = 1U << std::countr_zero(bytes | address.alignment);
    };
    if (type.op == OpTypeStruct) {
      enter_member(address, static_cast<Word>(fixed.value_or(0)));
      move_by(address.member_offset);
      return index;
    }
    if (type.op == OpTypeRuntimeArray) {
      const Id word = editor_.word_type();
      const Id last = editor_.value(OpISub, word, {length_of(address), editor_.constant(1)});
      move_by(module_.decoration(type[0], Decoration::ArrayStride).value_or(1));
      address.pointee = type[1];
      return editor_.at_most(word, as_word(index), last);
    }

    address.pointee = type[1];
    // The stride of a row-major matrix is a multiple of its scalar, which is all that is relied on there.
    const Id scalar = type.op == OpTypeMatrix ? module_.definition(type[1])[1] : type[1];
    const std::uint64_t stride =
        type.op == OpTypeArray ? module_.decoration(type[0], Decoration::ArrayStride).value_or(1)
        : type.op == OpTypeMatrix && !address.matrices.by_rows ? address.matrices.stride.value_or(1)
                                                               : module_.size_of(scalar);
    const std::uint64_t length = type.op == OpTypeArray ? module_.constant(type[2]).value_or(1) : type[2];
    move_by(fixed && *fixed < length && !address.matrices.by_rows ? *fixed * stride : stride);
    return clamp(index, length);
  }

  // A bound block is robust against a wild index, and so must this be.
  Id clamp(Id index, std::uint64_t length) {
    const Instruction type = module_.type_of(index);
    const std::optional<std::uint64_t> fixed = module_.constant(index);
    if (fixed && *fixed < length) return index;
    const std::uint64_t greatest = (1ULL << (std::clamp(type[1], 2U, 32U) - 1)) - 1;  // indices count as signed
    const Id last = editor_.constant(type, static_cast<Word>(std::min(length - 1, greatest)));
    return editor_.at_most(type[0], index, last);
  }

  Id table_of(Id element_type) {
    Id& table = tables_[element_type];
    if (table != 0) return table;
    editor_.require(Capability::SampledImageArrayDynamicIndexing);
    editor_.require(Capability::RuntimeDescriptorArray);
    editor_.require("SPV_EXT_descriptor_indexing", version_number(1, 5));
    table = editor_.add_variable(StorageClass::UniformConstant, editor_.add_type(OpTypeRuntimeArray, {element_type}));
    editor_.decorate(table, Decoration::DescriptorSet, {plan_.table_set.value_or(0)});
    editor_.decorate(table, Decoration::Binding, {0});
    return table;
  }

  void read_table(const Instruction& instruction) {
    const auto [first, end] = instruction.pointer_operands();
    Words operands(instruction.operands.begin(), instruction.operands.end());
    for (Id& pointer : std::span(operands).subspan(first, end - first)) {
      if (role(pointer) != Role::descriptor) continue;
      const Instruction type = module_.definition(variables_.at(pointer)->type);
      if (type.op == OpTypeArray) return read_element(instruction, type);
      pointer =
          editor_.value(OpAccessChain, module_.definition(pointer)[0], {table_of(type[0]), reads_.place_of(pointer)});
    }
    editor_.emit(instruction.op, operands);
  }

  void read_element(const Instruction& chain, const Instruction& array) {
    const Id word = editor_.word_type();
    Id index = clamp(chain[3], module_.constant(array[2]).value_or(1));
    if (module_.type_of(chain[3])[1] != 32) index = editor_.value(OpUConvert, word, {index});
    const Id entry = editor_.value(OpIAdd, word, {reads_.place_of(chain[2]), index});
    if (module_.decoration(chain[3], Decoration::NonUniform)) editor_.decorate(entry, Decoration::NonUniform);
    editor_.value(OpAccessChain, chain[0], {table_of(array[1]), entry}, chain[1]);
  }

  const Plan& plan_;
  const bool may_store_;
  const Module& module_;
  Editor editor_;
  RecordReads reads_;
  std::unordered_map<Id, const seam::Variable*> variables_;
  std::unordered_set<Id> writable_types_;
  std::unordered_map<Id, Address> addresses_;
  std::unordered_set<Id> into_attributes_;  // pointers into the copies of those that are pulled
  std::unordered_map<Id, Id> tables_;       // one name for the table for each type that is read from it
};

}  // namespace

Words apply(const Plan& plan, const seam::Program& program, const seam::Stage& stage, bool may_store) {
  return Rewriter(plan, program, stage, may_store).run();
}

}  // namespace fenceline::vulkan::rewrite
