// Whether a group holds all that a pipeline uses of a set. It may hold more.
#pragma once

#include "resources/resources.hpp"

namespace fenceline::detail {

// Finds in a group what each element of a layout needs, in order, and adds that to `fitted`, and its place in the group
// to `places`. Returns what is wrong, as the end of a sentence about the pipeline; or nothing.
std::string fit(Resources& resources, GroupHandle group, const Guarded<GroupKind>& state, const seam::SetLayout& layout,
                std::uint32_t set, std::vector<seam::Binding>& fitted, std::vector<std::size_t>& places);

}  // namespace fenceline::detail
