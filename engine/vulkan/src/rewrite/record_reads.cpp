#include "rewrite/record_reads.hpp"

#include <algorithm>

#include "rewrite/attributes.hpp"

namespace fenceline::vulkan::rewrite {

using enum Op;

RecordReads::RecordReads(Editor& editor, const seam::Program& program, const seam::Stage& stage, const Plan& plan)
    : editor_(editor), program_(program), stage_(stage), plan_(plan) {
  const seam::RecordLayout& record = plan.record;
  for (const seam::Variable& variable : stage.variables) {
    const Role role = role_of(stage.module, variable);
    const bool moves = variable.set              ? record.units[*variable.set] > 0
                       : role == Role::block     ? record.constants_bytes > 0
                       : role == Role::attribute ? is_pulled(stage.module, variable, plan.pulled)
                                                 : role == Role::vertex_index && record.has_shift;
    if (!moves) continue;
    const Id type = role == Role::block       ? editor.words_type(2)
                    : role == Role::attribute ? variable.type
                                              : editor.word_type();
    places_[variable.id] = {&variable, role, type, editor.add_variable(StorageClass::Private, type)};
    if (is_storage(variable))
      places_[variable.id].size_holder = editor.add_variable(StorageClass::Private, editor.word_type());
    if (role != Role::vertex_index) editor.hide(variable.id);
  }
}

Id RecordReads::place_of(Id variable) {
  const Place& place = places_.at(variable);
  return editor_.value(OpLoad, place.type, {place.holder});
}

Id RecordReads::size_of(Id variable) {
  const Id holder = moves(variable) ? places_.at(variable).size_holder : 0;  // none, in a malformed shader
  return holder != 0 ? editor_.value(OpLoad, editor_.word_type(), {holder}) : editor_.constant(0);
}

bool RecordReads::is_storage(const seam::Variable& variable) const {
  if (!variable.set) return false;
  const seam::SetLayout& layout = program_.sets[*variable.set];
  return std::ranges::find(layout, variable.binding, &seam::Declaration::binding)->type == BindingType::storage_buffer;
}

void RecordReads::emit_prologue() {
  const bool passes_on = plan_.draw_location && stage_.module.stage() == spv::ExecutionModel::Vertex;
  if (places_.empty() && !passes_on) return;
  const Id word = editor_.word_type();
  const Id draw = plan_.merged ? read_draw_index() : 0;
  if (passes_on) {
    const Id output = editor_.add_variable(StorageClass::Output, word);
    editor_.decorate(output, Decoration::Location, {*plan_.draw_location});
    editor_.decorate(output, Decoration::Flat);
    editor_.emit(OpStore, {output, draw});
  }
  if (places_.empty()) return;

  editor_.require_addresses();
  record_ = read_pushed_address();
  if (plan_.merged)
    record_ = add_to_address(record_, editor_.value(OpIMul, word, {draw, editor_.constant(plan_.record.bytes())}));
  for (const auto& [_, place] : places_) {
    editor_.emit(OpStore, {place.holder, find(place)});
    if (place.size_holder != 0)
      editor_.emit(OpStore, {place.size_holder,
                             read_word(plan_.record.offset_of(*place.variable->set) + 4 * storage_size_word)});
  }
}

Id RecordReads::read_built_in(BuiltIn built_in) {
  const Module& module = stage_.module;
  const Id word = editor_.word_type();
  Id& value = built_ins_[built_in];
  if (value != 0) return value;
  for (const Id id : module.entry().after_string(2)) {
    if (module.decoration(id, Decoration::BuiltIn) != static_cast<Word>(built_in)) continue;
    const Id type = module.type_of(id)[2];
    value = editor_.value(OpLoad, type, {id});
    return type == word ? value : value = editor_.value(OpBitcast, word, {value});
  }
  const Id input = editor_.add_variable(StorageClass::Input, word);
  editor_.decorate(input, Decoration::BuiltIn, {static_cast<Word>(built_in)});
  return value = editor_.value(OpLoad, word, {input});
}

Id RecordReads::read_draw_index() {
  if (stage_.module.stage() == spv::ExecutionModel::Vertex) {
    editor_.require(Capability::DrawParameters);
    editor_.require("SPV_KHR_shader_draw_parameters", version_number(1, 3));
    return read_built_in(BuiltIn::DrawIndex);
  }
  const Id input = editor_.add_variable(StorageClass::Input, editor_.word_type());
  editor_.decorate(input, Decoration::Location, {*plan_.draw_location});
  editor_.decorate(input, Decoration::Flat);
  return editor_.value(OpLoad, editor_.word_type(), {input});
}

// Indices are hidden from the CPU, so the shader keeps a wild one inside the buffer. See seam::Run::put.
Id RecordReads::address_of(const PulledAttribute& pulled) {
  Id& element = elements_[pulled.stream];
  if (element == 0) {
    const Id word = editor_.word_type();
    const std::uint32_t unit = plan_.record.offset_of_stream(pulled.stream);
    const Id index = pulled.per_instance
                         ? read_built_in(BuiltIn::InstanceIndex)
                         : editor_.value(OpISub, word, {read_built_in(BuiltIn::VertexIndex), read_word(unit + 12)});
    const Id offset = editor_.value(OpIMul, word, {index, editor_.constant(pulled.stride)});
    const Id start = editor_.value(OpCompositeConstruct, editor_.words_type(2), {read_word(unit), read_word(unit + 4)});
    element = add_to_address(start, editor_.at_most(word, offset, read_word(unit + 8)));
  }
  return add_to_address(element, editor_.constant(pulled.attribute.offset));
}

Id RecordReads::read_pushed_address() {
  const Id address = editor_.words_type(2);
  const Id block = editor_.add_type(OpTypeStruct, {address});
  editor_.decorate(block, Decoration::Block);
  editor_.decorate(block, Decoration::Offset, {0}, 0);
  const Id member = editor_.value(OpAccessChain, editor_.pointer(StorageClass::PushConstant, address),
                                  {editor_.add_variable(StorageClass::PushConstant, block), editor_.constant(0)});
  return editor_.value(OpLoad, address, {member});
}

// In two words, since not every device has 64-bit integers.
Id RecordReads::add_to_address(Id address, Id bytes) {
  const Id word = editor_.word_type();
  const Id low = editor_.value(OpIAdd, word, {editor_.value(OpCompositeExtract, word, {address, 0}), bytes});
  const Id wrapped = editor_.value(OpULessThan, editor_.type(OpTypeBool, {}), {low, bytes});
  const Id carry = editor_.value(OpSelect, word, {wrapped, editor_.constant(1), editor_.constant(0)});
  const Id high = editor_.value(OpIAdd, word, {editor_.value(OpCompositeExtract, word, {address, 1}), carry});
  return editor_.value(OpCompositeConstruct, editor_.words_type(2), {low, high});
}

Id RecordReads::read_word(std::uint32_t offset) {
  constexpr std::uint32_t unit_bytes = seam::RecordLayout::unit_bytes;
  Id& unit = units_[offset / unit_bytes];
  if (unit == 0) {
    const Id type = editor_.words_type(4);
    const Id address = add_to_address(record_, editor_.constant(offset / unit_bytes * unit_bytes));
    const Id pointer = editor_.value(OpBitcast, editor_.pointer(StorageClass::PhysicalStorageBuffer, type), {address});
    unit = editor_.value(OpLoad, type, {pointer, static_cast<Word>(spv::MemoryAccessMask::Aligned), unit_bytes});
  }
  return editor_.value(OpCompositeExtract, editor_.word_type(), {unit, offset % unit_bytes / 4});
}

Id RecordReads::find(const Place& place) {
  const seam::Variable& variable = *place.variable;
  if (place.role == Role::vertex_index) return read_word(0);
  if (place.role == Role::attribute) {
    return emit_pull(editor_, stage_.module, variable, plan_.pulled,
                     [&](const PulledAttribute& pulled) { return address_of(pulled); });
  }
  if (!variable.set) return add_to_address(record_, editor_.constant(plan_.record.offset_of(max_groups)));

  std::uint32_t entries_before = 0;
  std::uint32_t blocks_before = 0;
  for (const seam::Declaration& declaration : program_.sets[*variable.set]) {
    const bool before = declaration.binding < variable.binding;
    if (is_in_table(declaration.type) && before) entries_before += declaration.count;
    if (declaration.type == BindingType::uniform_buffer && (before || is_storage(variable))) ++blocks_before;
  }
  const std::uint32_t start = plan_.record.offset_of(*variable.set);
  if (place.role == Role::descriptor)
    return editor_.value(OpIAdd, place.type, {read_word(start), editor_.constant(entries_before)});
  const std::uint32_t address = start + 4 * (first_address_word + 2 * blocks_before);
  return editor_.value(OpCompositeConstruct, place.type, {read_word(address), read_word(address + 4)});
}

}  // namespace fenceline::vulkan::rewrite
