#pragma once

#include <fenceline/seam/sampler_cache.hpp>

#include "context.hpp"

namespace fenceline::vulkan {

class Samplers {
 public:
  explicit Samplers(const Context& context) : context_(context) {}
  Samplers(const Samplers&) = delete;
  ~Samplers();

  Result<VkSampler> get(const Sampler& sampler) {
    return known_.get(sampler, [&] { return add(sampler); });
  }

 private:
  Result<VkSampler> add(const Sampler& sampler) const;

  const Context& context_;
  seam::SamplerCache<VkSampler> known_;
};

}  // namespace fenceline::vulkan
