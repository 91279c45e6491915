// The proof that a variable can be rewritten: every use of it, and of each pointer into it, is of a known kind.
#pragma once

#include <fenceline/seam/program.hpp>

#include "rewrite/editor.hpp"

namespace fenceline::vulkan::rewrite {

// What stands in the way of a merged draw, or has to move for one.
enum class Role : std::uint8_t {
  none,
  block,         // the constants, or a block that is not written: it can be read by address
  descriptor,    // a sampled texture or a sampler, or an array of them: it can be read from the table
  attribute,     // of a vertex: it can be a private copy
  vertex_index,  // or the base vertex
  draw_index,
};
[[nodiscard]] Role role_of(const Module& module, const seam::Variable& variable);

// The variables of a stage that have a role, and that are used only in the ways that rewrite.cpp knows.
[[nodiscard]] std::unordered_set<Id> find_movable(const seam::Stage& stage);
[[nodiscard]] bool is_chain(const Instruction& instruction);

}  // namespace fenceline::vulkan::rewrite
