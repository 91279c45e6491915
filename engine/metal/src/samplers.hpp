#pragma once

#include <fenceline/render/group.hpp>
#include <utility>
#include <vector>

#include "cocoa.hpp"

namespace fenceline::metal {

/// One native sampler for each value, kept as long as the device. Thread safety: that of Group::fill, its only user.
class Samplers {
 public:
  /// Null if Metal is out of memory.
  MTL::SamplerState* get(MTL::Device& device, const Sampler& sampler);

 private:
  std::vector<std::pair<Sampler, Ref<MTL::SamplerState>>> states_;
};

}  // namespace fenceline::metal
