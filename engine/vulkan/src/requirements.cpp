#include "requirements.hpp"

#include <algorithm>
#include <fenceline/seam/spirv.hpp>
#include <fenceline/seam/text.hpp>

namespace fenceline::vulkan {

Result<> check_descriptor_limits(const Context& context, std::span<const BindingTypes> sets) {
  const VkPhysicalDeviceLimits& limits = context.properties.limits;
  const std::tuple<BindingType, std::string_view, std::uint32_t> kinds[] = {
      {BindingType::uniform_buffer, "uniform blocks", limits.maxPerStageDescriptorUniformBuffers},
      {BindingType::storage_buffer, "buffer blocks", limits.maxPerStageDescriptorStorageBuffers},
      {BindingType::storage_texture, "images", limits.maxPerStageDescriptorStorageImages},
      {BindingType::sampled_texture, "samplers",
       std::min(limits.maxPerStageDescriptorSamplers, limits.maxPerStageDescriptorSampledImages)}};
  static_assert(std::extent_v<decltype(kinds)> == binding_type_count - 1);
  for (const auto& [type, name, most] : kinds) {
    std::int64_t count = 0;
    for (const BindingTypes& set : sets) count += std::ranges::count(set, type);
    if (count > most)
      return Error{ErrorCode::misuse,
                   seam::text("its shaders declare ", count, " ", name, ", but this device allows ", most)};
  }
  return {};
}

Result<> check_features(const Context& context, const Shader& shader) {
  if (context.adopted) return {};  // its owner may have enabled anything
  const RequiredFeatures enabled(context.physical_device, context.vkGetPhysicalDeviceFeatures2);
  const VkPhysicalDeviceFeatures& basic = enabled.features.features;
  // By the number of each capability in SPIR-V.
  const std::tuple<std::uint32_t, std::string_view, VkBool32> features[] = {
      {2, "geometryShader", basic.geometryShader},
      {9, "shaderFloat16", enabled.vulkan12.shaderFloat16},
      {10, "shaderFloat64", basic.shaderFloat64},
      {11, "shaderInt64", basic.shaderInt64},
      {22, "shaderInt16", basic.shaderInt16},
      {25, "shaderImageGatherExtended", basic.shaderImageGatherExtended},
      {32, "shaderClipDistance", basic.shaderClipDistance},
      {33, "shaderCullDistance", basic.shaderCullDistance},
      {35, "sampleRateShading", basic.sampleRateShading},
      {39, "shaderInt8", enabled.vulkan12.shaderInt8},
      {52, "sampleRateShading", basic.sampleRateShading},
      {4433, "storageBuffer16BitAccess", enabled.vulkan11.storageBuffer16BitAccess}};
  const auto module = seam::spirv::Module::parse(shader.spirv);
  for (const seam::spirv::Instruction& instruction : module->instructions) {
    if (instruction.op != seam::spirv::op_capability) break;
    for (const auto& [capability, name, present] : features) {
      if (capability != instruction[0] || present != VK_FALSE) continue;
      return Error{ErrorCode::unavailable,
                   seam::text("shader \"", shader.name, "\" needs ", name, ", which this device lacks")};
    }
  }
  return {};
}

}  // namespace fenceline::vulkan
