#pragma once

#include "layouts.hpp"

namespace fenceline::vulkan {

// Fails, before the driver sees them, if the sets hold more descriptors of a type than a stage may have.
Result<> check_descriptor_limits(const Context& context, std::span<const seam::SetLayout> sets);

}  // namespace fenceline::vulkan
