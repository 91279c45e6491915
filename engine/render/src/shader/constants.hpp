// The values of a module's constants, which the lengths of arrays and the size of a workgroup can depend on.
#pragma once

#include <fenceline/seam/spirv.hpp>

namespace fenceline::seam::spirv {

// The bits of a specialization constant of a type, with the sign of a narrow integer extended; or nothing if the type
// cannot hold the value.
std::optional<std::uint64_t> encode(const Specialization& given, const Instruction& type);

// The value of an integer or boolean constant whose operands the module has, or of a component of a vector of them; or
// nothing if that is not known.
std::optional<std::uint64_t> evaluate(const Module& module, const Instruction& constant, std::optional<Word> component);

}  // namespace fenceline::seam::spirv
