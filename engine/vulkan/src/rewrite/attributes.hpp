// Vertex attributes that a merged form reads by address, since a run can place only one stream by its first-vertex.
#pragma once

#include <functional>

#include "rewrite/plan.hpp"
#include "rewrite/pointers.hpp"

namespace fenceline::vulkan::rewrite {

using PulledAttributes = decltype(Plan::pulled);

// Whether every input at those locations can be read so, and give the same position as when it is fetched.
[[nodiscard]] bool can_pull(const seam::Stage& vertex, const PulledAttributes& pulled);

[[nodiscard]] bool is_pulled(const Module& module, const seam::Variable& variable, const PulledAttributes& pulled);

// Emits the value of such an input. `address_of` emits where one of its attributes is, as two words.
Id emit_pull(Editor& editor, const Module& module, const seam::Variable& variable, const PulledAttributes& pulled,
             const std::function<Id(const PulledAttribute&)>& address_of);

}  // namespace fenceline::vulkan::rewrite
