#pragma once

#include <fenceline/render/group.hpp>
#include <fenceline/render/result.hpp>

#include "cocoa.hpp"

namespace fenceline::metal {

Result<Ref<MTL::SamplerState>> create_sampler(MTL::Device& device, const Sampler& sampler);

}  // namespace fenceline::metal
