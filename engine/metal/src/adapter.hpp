#pragma once

#include <fenceline/render/device.hpp>

#include "cocoa.hpp"

namespace fenceline::metal {

/// The best device whose name contains `name`.
Result<Ref<MTL::Device>> choose_adapter(std::string_view name);

DeviceInfo describe_adapter(MTL::Device& device, const DeviceDesc& desc);

}  // namespace fenceline::metal
