// What a pipeline asks of the device, checked before the driver sees it.
#pragma once

#include "layouts.hpp"

namespace fenceline::vulkan {

// Fails if the sets hold more descriptors of a type than a stage may have.
Result<> check_descriptor_limits(const Context& context, std::span<const BindingTypes> sets);

// Fails if a shader needs a feature that the engine knows of, and that the device lacks.
Result<> check_features(const Context& context, const Shader& shader);

}  // namespace fenceline::vulkan
