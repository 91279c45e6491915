#include "shader/constants.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace fenceline::seam::spirv {
namespace {

using enum Op;

std::uint64_t without_sign(std::uint64_t value, Word bits) { return bits < 64 ? value & ((1ULL << bits) - 1) : value; }

std::int64_t with_sign(std::uint64_t value, Word bits) {
  const Word unused = 64 - std::clamp(bits, 1U, 64U);
  return static_cast<std::int64_t>(value << unused) >> unused;
}

Word bits_of(const Instruction& type) { return type.op == OpTypeInt ? type[1] : 1; }

// Rounded to the nearest half-precision value.
std::optional<std::uint64_t> encode_half(double value) {
  constexpr std::uint64_t infinity = 0x7c00;
  const std::uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | infinity | (std::isnan(value) ? 0x200 : 0);
  const int exponent = std::max(std::ilogb(value), -14);
  const auto steps = static_cast<std::uint64_t>(std::nearbyint(std::scalbn(std::abs(value), 10 - exponent)));
  const std::uint64_t bits = (static_cast<std::uint64_t>(exponent + 14) << 10) + steps;
  return bits < infinity ? std::optional(sign | bits) : std::nullopt;
}

std::optional<std::uint64_t> encode_float(double value, Word bits) {
  if (bits == 16) return encode_half(value);
  if (bits == 64) return std::bit_cast<std::uint64_t>(value);
  if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) return std::nullopt;
  return std::bit_cast<Word>(static_cast<float>(value));
}

template <std::integral Number>
std::optional<std::uint64_t> encode_integer(Number value, const Instruction& type) {
  const auto bits = static_cast<std::uint64_t>(value);
  const bool is_signed = type.op == OpTypeInt && type[2] != 0;
  const bool holds = is_signed ? std::cmp_equal(with_sign(bits, type[1]), value)
                               : std::cmp_equal(without_sign(bits, bits_of(type)), value);
  return holds ? std::optional(bits) : std::nullopt;
}

std::optional<std::uint64_t> encode_integer(double value, const Instruction& type) {
  if (value != std::trunc(value) || std::abs(value) >= 0x1p63) return std::nullopt;
  return encode_integer(static_cast<std::int64_t>(value), type);
}

std::optional<std::uint64_t> divide(Op op, std::int64_t a, std::int64_t b) {
  if (b == 0 || (b == -1 && a == INT64_MIN)) return std::nullopt;
  if (op == OpSDiv) return a / b;
  return op == OpSMod && a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b;
}

std::optional<std::uint64_t> apply(Op op, std::uint64_t a, std::uint64_t b, Word bits) {
  const std::int64_t signed_a = with_sign(a, bits);
  const std::int64_t signed_b = with_sign(b, bits);
  switch (op) {
    case OpUConvert: return a;
    case OpSConvert: return signed_a;
    case OpSNegate: return 0 - a;
    case OpNot:
    case OpLogicalNot: return ~a;
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return a * b;
    case OpUDiv: return b == 0 ? std::nullopt : std::optional(a / b);
    case OpUMod: return b == 0 ? std::nullopt : std::optional(a % b);
    case OpSDiv:
    case OpSRem:
    case OpSMod: return divide(op, signed_a, signed_b);
    case OpShiftLeftLogical: return a << b % 64;
    case OpShiftRightLogical: return a >> b % 64;
    case OpShiftRightArithmetic: return signed_a >> b % 64;
    case OpBitwiseOr:
    case OpLogicalOr: return a | b;
    case OpBitwiseAnd:
    case OpLogicalAnd: return a & b;
    case OpBitwiseXor: return a ^ b;
    case OpIEqual:
    case OpLogicalEqual: return a == b;
    case OpINotEqual:
    case OpLogicalNotEqual: return a != b;
    case OpULessThan: return a < b;
    case OpULessThanEqual: return a <= b;
    case OpUGreaterThan: return a > b;
    case OpUGreaterThanEqual: return a >= b;
    case OpSLessThan: return signed_a < signed_b;
    case OpSLessThanEqual: return signed_a <= signed_b;
    case OpSGreaterThan: return signed_a > signed_b;
    case OpSGreaterThanEqual: return signed_a >= signed_b;
    default: return std::nullopt;
  }
}

Instruction scalar_of(const Module& module, const Instruction& type) {
  return type.op == OpTypeVector ? module.definition(type[1]) : type;
}

std::optional<std::uint64_t> extract(const Module& module, Id whole, std::span<const Word> indices,
                                     std::optional<Word> component) {
  for (const Word index : indices) {
    if (module.type_of(whole).op == OpTypeVector) return module.constant(whole, index);
    const Instruction parts = module.definition(whole);
    if (parts.op != OpConstantComposite && parts.op != OpSpecConstantComposite) return std::nullopt;
    whole = parts[std::size_t{index} + 2];
  }
  return module.constant(whole, component);
}

std::optional<std::uint64_t> evaluate_operation(const Module& module, const Instruction& constant,
                                                std::optional<Word> component) {
  const Op op{constant[2]};
  const auto operand = [&](std::size_t at) {
    return module.constant(constant[at], module.type_of(constant[at]).op == OpTypeVector ? component : std::nullopt);
  };
  if (op == OpCompositeExtract) return extract(module, constant[3], constant.from(4), component);
  if (op == OpCompositeInsert) return operand(component == constant[5] ? 3 : 4);
  if (op == OpVectorShuffle) {
    const Word picked = constant[5 + component.value_or(0)];
    const Word in_first = module.type_of(constant[3])[2];
    return picked < in_first ? module.constant(constant[3], picked) : module.constant(constant[4], picked - in_first);
  }
  const auto first = operand(3);
  const auto second = constant.operands.size() > 4 ? operand(4) : 0;
  if (first && op == OpSelect) return operand(*first != 0 ? 4 : 5);
  return first && second ? apply(op, *first, *second, bits_of(scalar_of(module, module.type_of(constant[3]))))
                         : std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> encode(const Specialization& given, const Instruction& type) {
  const auto convert = [&](auto value) {
    return type.op == OpTypeFloat ? encode_float(static_cast<double>(value), type[1]) : encode_integer(value, type);
  };
  return std::visit(convert, given.value);
}

std::optional<std::uint64_t> evaluate(const Module& module, const Instruction& constant,
                                      std::optional<Word> component) {
  const Instruction type = scalar_of(module, module.definition(constant[0]));
  if (type.op != OpTypeInt && type.op != OpTypeBool) return std::nullopt;
  std::optional<std::uint64_t> value;
  if (constant.op == OpConstant) value = std::uint64_t{constant[3]} << 32 | constant[2];
  if (constant.op == OpConstantTrue) value = 1;
  if (constant.op == OpConstantFalse || constant.op == OpConstantNull) value = 0;
  if (component && (constant.op == OpConstantComposite || constant.op == OpSpecConstantComposite))
    value = module.constant(constant[2 + *component]);
  if (constant.op == OpSpecConstantOp) value = evaluate_operation(module, constant, component);
  return value ? std::optional(without_sign(*value, bits_of(type))) : std::nullopt;
}

}  // namespace fenceline::seam::spirv
