#pragma once

#include "context.hpp"

namespace fenceline::vulkan {

// One native sampler for each description, for the life of the device. Programs use a handful.
class Samplers {
 public:
  explicit Samplers(const Context& context) : context_(context) {}
  Samplers(const Samplers&) = delete;
  ~Samplers();

  Result<VkSampler> get(const Sampler& sampler);

 private:
  const Context& context_;
  std::vector<std::pair<Sampler, VkSampler>> known_;
};

}  // namespace fenceline::vulkan
