// Vulkan lets a shader index its push constants only by a value that is the same throughout a draw. The usual one is
// the counter of a loop over lights, and that can be proved.
#pragma once

#include "rewrite/pointers.hpp"

namespace fenceline::vulkan::rewrite {

enum class Indexing : std::uint8_t { none, uniform, any };

[[nodiscard]] Indexing indexing_of_constants(const seam::Stage& stage);

[[nodiscard]] bool is_chain_into_constants(const Module& module, const Instruction& instruction);

}  // namespace fenceline::vulkan::rewrite
