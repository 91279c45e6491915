#include "rewrite/attributes.hpp"

#include <algorithm>
#include <bit>

#include "rewrite/position.hpp"

namespace fenceline::vulkan::rewrite {
namespace {

using enum Op;

enum class Number : std::uint8_t { whole, unorm, snorm, floating };

struct Encoding {
  Number number;
  Word bits;  // of each component but the last, which has what is left
  Word count;

  // Whether every device turns it into the same value as a shader does.
  [[nodiscard]] bool is_exact() const { return number == Number::whole || bits == 32; }
};

std::optional<Encoding> encoding_of(Format format) {
  const auto all_of = [&](Number number, Word bits) {
    return Encoding{number, bits, std::min(format_info(format).bytes * 8U / bits, 4U)};
  };
  switch (format) {
    case Format::rgba8_unorm: return all_of(Number::unorm, 8);
    case Format::rgba8_snorm: return all_of(Number::snorm, 8);
    case Format::rgba8_uint: return all_of(Number::whole, 8);
    case Format::rgb10a2_unorm: return Encoding{Number::unorm, 10, 4};
    case Format::rg16_unorm:
    case Format::rgba16_unorm: return all_of(Number::unorm, 16);
    case Format::rg16_snorm:
    case Format::rgba16_snorm: return all_of(Number::snorm, 16);
    case Format::rgba16_uint: return all_of(Number::whole, 16);
    case Format::rg16_float:
    case Format::rgba16_float: return all_of(Number::floating, 16);
    case Format::r32_uint:
    case Format::rg32_uint:
    case Format::rgba32_uint: return all_of(Number::whole, 32);
    case Format::r32_float:
    case Format::rg32_float:
    case Format::rgb32_float:
    case Format::rgba32_float: return all_of(Number::floating, 32);
    default: return std::nullopt;
  }
}

// An input as columns of one location each. A scalar or a vector is one column.
struct Shape {
  Shape(const Module& module, const seam::Variable& variable)
      : location(module.decoration(variable.id, Decoration::Location).value_or(0)),
        first_component(module.decoration(variable.id, Decoration::Component).value_or(0)),
        column(module.definition(variable.type)) {
    if (column.op == OpTypeMatrix || column.op == OpTypeArray) {
      columns = column.op == OpTypeMatrix ? column[2] : module.constant(column[2]).value_or(0);
      column = module.definition(column[1]);
    }
    scalar = column.op == OpTypeVector ? module.definition(column[1]) : column;
    rows = column.op == OpTypeVector ? column[2] : 1;
  }

  [[nodiscard]] bool is_plain() const {
    return (scalar.op == OpTypeFloat || scalar.op == OpTypeInt) && scalar[1] == 32 && rows <= 4 && columns > 0;
  }

  Word location;
  Word first_component;
  std::uint64_t columns = 1;
  Word rows = 1;
  Instruction column;
  Instruction scalar;
};

// Turns the words of one attribute into components.
class Decoder {
 public:
  Decoder(Editor& editor, const PulledAttribute& source, Id address, Id scalar)
      : editor_(editor),
        encoding_(*encoding_of(source.attribute.format)),
        word_count_(format_info(source.attribute.format).bytes / 4),
        rounds_(source.rounds),
        scalar_(scalar) {
    const Id type = word_count_ > 1 ? editor.words_type(word_count_) : word_;
    const Id pointer = editor.value(OpBitcast, editor.pointer(StorageClass::PhysicalStorageBuffer, type), {address});
    words_ = editor.value(OpLoad, type, {pointer, static_cast<Word>(spv::MemoryAccessMask::Aligned), 4});
  }

  Id component(Word index) {
    const auto [number, bits, count] = encoding_;
    if (index >= count)
      return index != 3                ? as_scalar(editor_.constant(0))
             : number == Number::whole ? as_scalar(editor_.constant(1))
                                       : real(1);

    const Word start = index * bits % 32;
    const Word width = std::min(bits, 32 - start);
    const Id word = word_count_ > 1 ? editor_.value(OpCompositeExtract, word_, {words_, index * bits / 32}) : words_;
    if (bits == 32) return as_scalar(word);
    const Id field = editor_.value(number == Number::snorm ? OpBitFieldSExtract : OpBitFieldUExtract, word_,
                                   {word, editor_.constant(start), editor_.constant(width)});
    switch (number) {
      case Number::whole: return as_scalar(field);
      case Number::unorm: return fraction(OpConvertUToF, field, width);
      case Number::snorm: {
        const Id value = fraction(OpConvertSToF, field, width - 1);
        return editor_.value(OpExtInst, scalar_, {editor_.glsl_functions(), glsl_max, value, real(-1)});
      }
      case Number::floating: break;
    }
    const Id pair = editor_.value(OpExtInst, editor_.type(OpTypeVector, {scalar_, 2}),
                                  {editor_.glsl_functions(), glsl_unpack_halves, field});
    return editor_.value(OpCompositeExtract, scalar_, {pair, 0});
  }

 private:
  // Of GLSL.std.450.
  static constexpr Word glsl_max = 40;
  static constexpr Word glsl_unpack_halves = 62;

  Id as_scalar(Id word) { return scalar_ == word_ ? word : editor_.value(OpBitcast, scalar_, {word}); }
  Id real(float value) { return as_scalar(editor_.constant(std::bit_cast<Word>(value))); }
  Id exactly(Op op, Id first, Id second) {
    const Id result = editor_.value(op, scalar_, {first, second});
    editor_.decorate(result, Decoration::NoContraction);
    return result;
  }
  // To the bit as the device would fetch it, since a shader may scale it back and truncate. A division may be off by
  // more, but the sum of an exact product and a small one is the rounded quotient, for every value of every format.
  Id fraction(Op convert, Id field, Word bits) {
    const Id whole = editor_.value(convert, scalar_, {field});
    const double step = 1.0 / (1U << bits);
    const double reciprocal = 1.0 / ((1U << bits) - 1);
    const auto times = [&](double factor) { return exactly(OpFMul, whole, real(static_cast<float>(factor))); };
    if (!rounds_) return times(reciprocal);
    const double leading = bits <= 10 ? step + step * step : step;
    return exactly(OpFAdd, times(leading), times(reciprocal - leading));
  }

  Editor& editor_;
  const Encoding encoding_;
  const Word word_count_;
  const bool rounds_;
  const Id word_ = editor_.word_type();
  const Id scalar_;
  Id words_ = 0;
};

}  // namespace

bool is_pulled(const Module& module, const seam::Variable& variable, const PulledAttributes& pulled) {
  return role_of(module, variable) == Role::attribute && pulled.contains(Shape(module, variable).location);
}

bool can_pull(const seam::Stage& vertex, const PulledAttributes& pulled) {
  const Module& module = vertex.module;
  const std::unordered_set<Id> movable = find_movable(vertex);
  std::ptrdiff_t columns = 0;
  std::vector<Id> inexact;
  for (const seam::Variable& variable : vertex.variables) {
    if (!is_pulled(module, variable, pulled)) continue;
    const Shape shape(module, variable);
    if (!shape.is_plain() || !movable.contains(variable.id)) return false;
    for (Word location = shape.location; location - shape.location < shape.columns; ++location) {
      const auto encoding =
          pulled.contains(location) ? encoding_of(pulled.at(location).attribute.format) : std::nullopt;
      if (!encoding || (encoding->number == Number::whole) != (shape.scalar.op == OpTypeInt)) return false;
      if (!encoding->is_exact()) inexact.push_back(variable.id);
      ++columns;
    }
  }
  // An input that starts in a bound stream must not go on into these.
  const auto is_here = [&](const seam::Port& input) { return pulled.contains(input.location); };
  return std::ranges::count_if(vertex.inputs, is_here) == columns && !may_reach_position(vertex, std::move(inexact));
}

Id emit_pull(Editor& editor, const Module& module, const seam::Variable& variable, const PulledAttributes& pulled,
             const std::function<Id(const PulledAttribute&)>& address_of) {
  const Shape shape(module, variable);
  Words columns;
  while (columns.size() < shape.columns) {
    const PulledAttribute& source = pulled.at(shape.location + columns.size());
    Decoder decoder(editor, source, address_of(source), shape.scalar[0]);
    Words rows;
    while (rows.size() < shape.rows) rows.push_back(decoder.component(shape.first_component + rows.size()));
    columns.push_back(shape.column.op == OpTypeVector ? editor.value(OpCompositeConstruct, shape.column[0], rows)
                                                      : rows[0]);
  }
  return shape.column[0] == variable.type ? columns[0] : editor.value(OpCompositeConstruct, variable.type, columns);
}

}  // namespace fenceline::vulkan::rewrite
