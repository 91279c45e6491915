#include "rewrite/editor.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace fenceline::vulkan::rewrite {
namespace {

using enum Op;

constexpr std::string_view glsl = "GLSL.std.450";
constexpr std::string_view addresses = "SPV_KHR_physical_storage_buffer";

Words joined(Words first, std::span<const Word> rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

Words words_of(std::string_view text) {
  Words words(text.size() / sizeof(Word) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

// Whether it comes after the decorations.
bool is_declaration(const Instruction& instruction) {
  const Op op = instruction.op;
  return op == OpLine || op == OpNoLine || op == OpTypeForwardPointer ||
         (instruction.result() != 0 && op != OpString && op != OpExtInstImport);
}

}  // namespace

Editor::Editor(const Module& module) : module_(module), bound_(module.bound()) {
  for (const Instruction& instruction : module.preamble()) {
    const auto op = static_cast<Word>(instruction.op);
    switch (instruction.op) {
      case OpCapability: require(Capability(instruction[0])); break;
      // Its forerunner means the same, but needs an extension of Vulkan.
      case OpExtension:
        extensions_.emplace(instruction.string(0) == "SPV_EXT_physical_storage_buffer" ? addresses
                                                                                       : instruction.string(0));
        break;
      case OpExtInstImport:
        if (instruction.string(1) == glsl) glsl_functions_ = instruction[0];
        break;
      case OpTypeBool:
      case OpTypeInt:
      case OpTypeVector:
      case OpTypePointer: known_.emplace(joined({op, 0}, instruction.from(1)), instruction[0]); break;
      case OpConstant: known_.emplace(joined({op, instruction[0]}, instruction.from(2)), instruction[1]); break;
      default: break;
    }
  }
}

void Editor::require(std::string_view extension, Word core_since) {
  if (module_.version() < core_since) extensions_.emplace(extension);
}

void Editor::require_addresses() {
  uses_addresses_ = true;
  require(Capability::PhysicalStorageBufferAddresses);
  require(addresses, version_number(1, 5));
  // Narrow values that were in a block or in the constants will be in a buffer.
  using enum Capability;
  if (capabilities_.contains(StoragePushConstant16)) require(StorageBuffer16BitAccess);
  if (capabilities_.contains(StoragePushConstant8)) require(StorageBuffer8BitAccess);
}

Id Editor::constant(const Instruction& integer_type, Word value) {
  return integer_type[1] == 64 ? find_or_add(OpConstant, integer_type[0], {value, 0})
                               : find_or_add(OpConstant, integer_type[0], {value});
}

Id Editor::glsl_functions() {
  if (glsl_functions_ == 0) append(imports_, OpExtInstImport, joined({glsl_functions_ = new_id()}, words_of(glsl)));
  return glsl_functions_;
}

Id Editor::find_or_add(Op op, Id type, const Operands& operands) {
  Id& id = known_[joined({static_cast<Word>(op), type}, operands)];
  if (id == 0) id = declare(op, type, operands);
  return id;
}

Id Editor::declare(Op op, Id type, const Operands& operands) {
  const Id id = new_id();
  append(declarations_, op, joined(type != 0 ? Words{type, id} : Words{id}, operands));
  return id;
}

Id Editor::add_variable(StorageClass storage, Id type) {
  const Id id = declare(OpVariable, pointer(storage, type), {static_cast<Word>(storage)});
  if (storage == StorageClass::Input || storage == StorageClass::Output || module_.version() >= version_number(1, 4))
    interface_.push_back(id);
  return id;
}

void Editor::decorate(Id id, Decoration decoration, const Operands& values, std::optional<Word> member) {
  if (module_.decoration(id, decoration, member) || !decorated_.emplace(id, member, decoration).second) return;
  const auto which = static_cast<Word>(decoration);
  append(decorations_, member ? OpMemberDecorate : OpDecorate,
         joined(member ? Words{id, *member, which} : Words{id, which}, values));
}

Id Editor::value(Op op, Id type, const Operands& operands, Id result) {
  if (result == 0) result = new_id();
  emit(op, joined({type, result}, operands));
  return result;
}

void Editor::append_entry_point(Words& words) const {
  const Instruction& entry = module_.entry();
  const std::span<const Word> listed = entry.after_string(2);
  Words operands = joined({}, entry.operands.first(entry.operands.size() - listed.size()));
  std::ranges::copy_if(listed, std::back_inserter(operands), [&](Id id) { return !is_hidden(id); });
  append(words, OpEntryPoint, joined(std::move(operands), interface_));
}

Words Editor::finish() const {
  Words words = header(module_.version(), bound_);
  for (const Capability capability : capabilities_)
    append(words, OpCapability, std::array{static_cast<Word>(capability)});
  for (const std::string& extension : extensions_) append(words, OpExtension, words_of(extension));
  words = joined(std::move(words), imports_);
  bool declaring = false;
  for (const Instruction& instruction : module_.preamble()) {
    if (is_declaration(instruction) && !std::exchange(declaring, true)) words = joined(std::move(words), decorations_);
    if (instruction.op == OpEntryPoint) {
      append_entry_point(words);
    } else if (instruction.op == OpMemoryModel && uses_addresses_) {
      append(words, OpMemoryModel,
             std::array{static_cast<Word>(spv::AddressingModel::PhysicalStorageBuffer64), instruction[1]});
    } else if (instruction.op != OpCapability && instruction.op != OpExtension) {
      append(words, instruction.op, instruction.operands);
    }
  }
  return joined(joined(std::move(words), declarations_), code_);
}

}  // namespace fenceline::vulkan::rewrite
