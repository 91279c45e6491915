// One list says both which features the engine enables, and which shaders it takes.
#pragma once

#include <fenceline/seam/program.hpp>
#include <fenceline/vulkan.hpp>
#include <tuple>

namespace fenceline::vulkan {

// The features of each version of Vulkan.
using Features = std::tuple<VkPhysicalDeviceFeatures, VkPhysicalDeviceVulkan11Features,
                            VkPhysicalDeviceVulkan12Features, VkPhysicalDeviceVulkan13Features>;

[[nodiscard]] inline Features features_of(const RequiredFeatures& chain) {
  return {chain.features.features, chain.vulkan11, chain.vulkan12, chain.vulkan13};
}

// What a device lets shaders do.
struct ShaderSupport {
  Features enabled{};
  VkSubgroupFeatureFlags subgroup_operations = 0;
  VkShaderStageFlags subgroup_stages = 0;
  bool takes_unknown = false;  // the owner of an adopted device may have enabled anything

  // Fails, by name, for each capability or extension that is not enabled, and for a store where there can be none.
  Result<> check(const seam::Stage& stage) const;
  [[nodiscard]] bool may_store(const seam::Stage& stage) const;
};

// Whether all of a stage's capabilities and extensions are on the engine's list, so that its instructions are known.
[[nodiscard]] bool is_all_known(const seam::Stage& stage);
[[nodiscard]] VkShaderStageFlagBits stage_bit(const seam::Stage& stage);

}  // namespace fenceline::vulkan
