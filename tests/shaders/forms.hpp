#pragma once

#include "render/helpers.hpp"

namespace fenceline::test {

// What spirv-val has against a module, for Vulkan 1.3; empty if nothing.
std::string complaint_about(std::span<const std::uint32_t> words);
std::string disassemble(std::span<const std::uint32_t> words);

// Every module that the Vulkan backend could make of two stages: as written, with the constants moved, and merged, with
// and without a table. Nothing if the engine refuses them.
std::vector<Words> all_forms_of(std::span<const std::uint32_t> vertex, std::span<const std::uint32_t> fragment);

}  // namespace fenceline::test
