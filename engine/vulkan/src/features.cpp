#include "features.hpp"

#include <algorithm>
#include <variant>

namespace fenceline::vulkan {
namespace {

using namespace seam::spirv;
using enum Capability;
using Vulkan10 = VkPhysicalDeviceFeatures;
using Vulkan11 = VkPhysicalDeviceVulkan11Features;
using Vulkan12 = VkPhysicalDeviceVulkan12Features;
using Vulkan13 = VkPhysicalDeviceVulkan13Features;

struct Feature {
  std::string_view name;
  std::variant<VkBool32 Vulkan10::*, VkBool32 Vulkan11::*, VkBool32 Vulkan12::*, VkBool32 Vulkan13::*> member;

  [[nodiscard]] bool is_in(const Features& features) const {
    return std::visit(
        [&]<class Version>(VkBool32 Version::* flag) { return std::get<Version>(features).*flag != VK_FALSE; }, member);
  }
};
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member cannot be put in them
#define FENCELINE_FEATURE(Version, name) \
  Feature { #name, &Version::name }

constexpr Feature vertex_stores = FENCELINE_FEATURE(Vulkan10, vertexPipelineStoresAndAtomics);
constexpr Feature fragment_stores = FENCELINE_FEATURE(Vulkan10, fragmentStoresAndAtomics);

constexpr Feature required[] = {
    FENCELINE_FEATURE(Vulkan10, robustBufferAccess),   FENCELINE_FEATURE(Vulkan10, independentBlend),
    FENCELINE_FEATURE(Vulkan10, multiDrawIndirect),    FENCELINE_FEATURE(Vulkan10, drawIndirectFirstInstance),
    FENCELINE_FEATURE(Vulkan11, shaderDrawParameters), FENCELINE_FEATURE(Vulkan12, timelineSemaphore),
    FENCELINE_FEATURE(Vulkan12, bufferDeviceAddress),  FENCELINE_FEATURE(Vulkan12, scalarBlockLayout),
    FENCELINE_FEATURE(Vulkan13, dynamicRendering),     FENCELINE_FEATURE(Vulkan13, synchronization2),
    FENCELINE_FEATURE(Vulkan13, maintenance4)};

// Those that no capability stands for.
constexpr Feature optional[] = {vertex_stores,
                                fragment_stores,
                                FENCELINE_FEATURE(Vulkan10, samplerAnisotropy),
                                FENCELINE_FEATURE(Vulkan10, textureCompressionBC),
                                FENCELINE_FEATURE(Vulkan10, largePoints),
                                FENCELINE_FEATURE(Vulkan10, fullDrawIndexUint32),
                                FENCELINE_FEATURE(Vulkan12, descriptorBindingPartiallyBound),
                                FENCELINE_FEATURE(Vulkan12, descriptorBindingSampledImageUpdateAfterBind),
                                FENCELINE_FEATURE(Vulkan12, descriptorBindingUpdateUnusedWhilePending),
                                FENCELINE_FEATURE(Vulkan12, uniformBufferStandardLayout),
                                FENCELINE_FEATURE(Vulkan12, shaderSubgroupExtendedTypes),
                                FENCELINE_FEATURE(Vulkan12, subgroupBroadcastDynamicId),
                                FENCELINE_FEATURE(Vulkan12, shaderSharedInt64Atomics),
                                FENCELINE_FEATURE(Vulkan13, shaderTerminateInvocation),
                                FENCELINE_FEATURE(Vulkan13, shaderZeroInitializeWorkgroupMemory)};

constexpr std::pair<Capability, Feature> by_feature[] = {
    {Geometry, FENCELINE_FEATURE(Vulkan10, geometryShader)},
    {Tessellation, FENCELINE_FEATURE(Vulkan10, tessellationShader)},
    {Float64, FENCELINE_FEATURE(Vulkan10, shaderFloat64)},
    {Int64, FENCELINE_FEATURE(Vulkan10, shaderInt64)},
    {Int16, FENCELINE_FEATURE(Vulkan10, shaderInt16)},
    {ImageGatherExtended, FENCELINE_FEATURE(Vulkan10, shaderImageGatherExtended)},
    {StorageImageMultisample, FENCELINE_FEATURE(Vulkan10, shaderStorageImageMultisample)},
    {ImageMSArray, FENCELINE_FEATURE(Vulkan10, shaderStorageImageMultisample)},
    {UniformBufferArrayDynamicIndexing, FENCELINE_FEATURE(Vulkan10, shaderUniformBufferArrayDynamicIndexing)},
    {SampledImageArrayDynamicIndexing, FENCELINE_FEATURE(Vulkan10, shaderSampledImageArrayDynamicIndexing)},
    {StorageBufferArrayDynamicIndexing, FENCELINE_FEATURE(Vulkan10, shaderStorageBufferArrayDynamicIndexing)},
    {StorageImageArrayDynamicIndexing, FENCELINE_FEATURE(Vulkan10, shaderStorageImageArrayDynamicIndexing)},
    {ClipDistance, FENCELINE_FEATURE(Vulkan10, shaderClipDistance)},
    {CullDistance, FENCELINE_FEATURE(Vulkan10, shaderCullDistance)},
    {ImageCubeArray, FENCELINE_FEATURE(Vulkan10, imageCubeArray)},
    {SampledCubeArray, FENCELINE_FEATURE(Vulkan10, imageCubeArray)},
    {SampleRateShading, FENCELINE_FEATURE(Vulkan10, sampleRateShading)},
    {InterpolationFunction, FENCELINE_FEATURE(Vulkan10, sampleRateShading)},
    {SparseResidency, FENCELINE_FEATURE(Vulkan10, shaderResourceResidency)},
    {MinLod, FENCELINE_FEATURE(Vulkan10, shaderResourceMinLod)},
    {StorageImageExtendedFormats, FENCELINE_FEATURE(Vulkan10, shaderStorageImageExtendedFormats)},
    {StorageImageReadWithoutFormat, FENCELINE_FEATURE(Vulkan10, shaderStorageImageReadWithoutFormat)},
    {StorageImageWriteWithoutFormat, FENCELINE_FEATURE(Vulkan10, shaderStorageImageWriteWithoutFormat)},
    {MultiViewport, FENCELINE_FEATURE(Vulkan10, multiViewport)},
    {DrawParameters, FENCELINE_FEATURE(Vulkan11, shaderDrawParameters)},
    {MultiView, FENCELINE_FEATURE(Vulkan11, multiview)},
    {VariablePointersStorageBuffer, FENCELINE_FEATURE(Vulkan11, variablePointersStorageBuffer)},
    {VariablePointers, FENCELINE_FEATURE(Vulkan11, variablePointers)},
    {StorageBuffer16BitAccess, FENCELINE_FEATURE(Vulkan11, storageBuffer16BitAccess)},
    {UniformAndStorageBuffer16BitAccess, FENCELINE_FEATURE(Vulkan11, uniformAndStorageBuffer16BitAccess)},
    {StoragePushConstant16, FENCELINE_FEATURE(Vulkan11, storagePushConstant16)},
    {StoragePushConstant16, FENCELINE_FEATURE(Vulkan11, storageBuffer16BitAccess)},  // once they are in a record
    {StorageInputOutput16, FENCELINE_FEATURE(Vulkan11, storageInputOutput16)},
    {Float16, FENCELINE_FEATURE(Vulkan12, shaderFloat16)},
    {Int8, FENCELINE_FEATURE(Vulkan12, shaderInt8)},
    {Int64Atomics, FENCELINE_FEATURE(Vulkan12, shaderBufferInt64Atomics)},
    {StorageBuffer8BitAccess, FENCELINE_FEATURE(Vulkan12, storageBuffer8BitAccess)},
    {UniformAndStorageBuffer8BitAccess, FENCELINE_FEATURE(Vulkan12, uniformAndStorageBuffer8BitAccess)},
    {StoragePushConstant8, FENCELINE_FEATURE(Vulkan12, storagePushConstant8)},
    {StoragePushConstant8, FENCELINE_FEATURE(Vulkan12, storageBuffer8BitAccess)},
    {PhysicalStorageBufferAddresses, FENCELINE_FEATURE(Vulkan12, bufferDeviceAddress)},
    {RuntimeDescriptorArray, FENCELINE_FEATURE(Vulkan12, runtimeDescriptorArray)},
    {UniformBufferArrayNonUniformIndexing, FENCELINE_FEATURE(Vulkan12, shaderUniformBufferArrayNonUniformIndexing)},
    {SampledImageArrayNonUniformIndexing, FENCELINE_FEATURE(Vulkan12, shaderSampledImageArrayNonUniformIndexing)},
    {StorageBufferArrayNonUniformIndexing, FENCELINE_FEATURE(Vulkan12, shaderStorageBufferArrayNonUniformIndexing)},
    {StorageImageArrayNonUniformIndexing, FENCELINE_FEATURE(Vulkan12, shaderStorageImageArrayNonUniformIndexing)},
    {ShaderViewportIndex, FENCELINE_FEATURE(Vulkan12, shaderOutputViewportIndex)},
    {ShaderLayer, FENCELINE_FEATURE(Vulkan12, shaderOutputLayer)},
    {VulkanMemoryModel, FENCELINE_FEATURE(Vulkan12, vulkanMemoryModel)},
    {VulkanMemoryModelDeviceScope, FENCELINE_FEATURE(Vulkan12, vulkanMemoryModelDeviceScope)},
    {DemoteToHelperInvocation, FENCELINE_FEATURE(Vulkan13, shaderDemoteToHelperInvocation)},
    {DotProduct, FENCELINE_FEATURE(Vulkan13, shaderIntegerDotProduct)},
    {DotProductInputAll, FENCELINE_FEATURE(Vulkan13, shaderIntegerDotProduct)},
    {DotProductInput4x8Bit, FENCELINE_FEATURE(Vulkan13, shaderIntegerDotProduct)},
    {DotProductInput4x8BitPacked, FENCELINE_FEATURE(Vulkan13, shaderIntegerDotProduct)},
};

constexpr std::pair<Capability, VkSubgroupFeatureFlags> by_subgroup_operation[] = {
    {GroupNonUniform, VK_SUBGROUP_FEATURE_BASIC_BIT},
    {GroupNonUniformVote, VK_SUBGROUP_FEATURE_VOTE_BIT},
    {GroupNonUniformArithmetic, VK_SUBGROUP_FEATURE_ARITHMETIC_BIT},
    {GroupNonUniformBallot, VK_SUBGROUP_FEATURE_BALLOT_BIT},
    {GroupNonUniformShuffle, VK_SUBGROUP_FEATURE_SHUFFLE_BIT},
    {GroupNonUniformShuffleRelative, VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT},
    {GroupNonUniformClustered, VK_SUBGROUP_FEATURE_CLUSTERED_BIT},
    {GroupNonUniformQuad, VK_SUBGROUP_FEATURE_QUAD_BIT}};

constexpr Capability on_every_device[] = {
    Matrix,      Capability::Shader, InputAttachment,   Sampled1D,   Image1D,         SampledBuffer,
    ImageBuffer, ImageQuery,         DerivativeControl, DeviceGroup, ShaderNonUniform};

// Those that Vulkan 1.3 has taken in.
constexpr std::string_view known_extensions[] = {"SPV_EXT_demote_to_helper_invocation",
                                                 "SPV_EXT_descriptor_indexing",
                                                 "SPV_EXT_physical_storage_buffer",
                                                 "SPV_KHR_16bit_storage",
                                                 "SPV_KHR_8bit_storage",
                                                 "SPV_KHR_device_group",
                                                 "SPV_KHR_float_controls",
                                                 "SPV_KHR_integer_dot_product",
                                                 "SPV_KHR_multiview",
                                                 "SPV_KHR_non_semantic_info",
                                                 "SPV_KHR_physical_storage_buffer",
                                                 "SPV_KHR_shader_draw_parameters",
                                                 "SPV_KHR_storage_buffer_storage_class",
                                                 "SPV_KHR_terminate_invocation",
                                                 "SPV_KHR_variable_pointers",
                                                 "SPV_KHR_vulkan_memory_model"};

template <class Need, std::size_t count>
const Need* need_of(Capability capability, const std::pair<Capability, Need> (&list)[count]) {
  const auto* found = std::ranges::find(list, capability, &std::pair<Capability, Need>::first);
  return found != std::end(list) ? &found->second : nullptr;
}

// The first capability or extension that is on no list; or nothing.
std::string first_unknown(const seam::Stage& stage) {
  for (const Instruction& instruction : stage.module.preamble()) {
    const Capability capability{instruction[0]};
    if (instruction.op == Op::OpExtension && std::ranges::count(known_extensions, instruction.string(0)) == 0)
      return seam::text("the extension ", instruction.string(0));
    if (instruction.op == Op::OpCapability && std::ranges::count(on_every_device, capability) == 0 &&
        need_of(capability, by_feature) == nullptr && need_of(capability, by_subgroup_operation) == nullptr) {
      return seam::text("the capability ", spv::CapabilityToString(capability), " (", instruction[0], ")");
    }
  }
  return {};
}

// Its module's capabilities may be there for another entry point.
bool uses_subgroups(const seam::Stage& stage) {
  return std::ranges::any_of(stage.module.code(), [](const Instruction& instruction) {
    return instruction.op >= Op::OpGroupNonUniformElect && instruction.op <= Op::OpGroupNonUniformQuadSwap;
  });
}

const Feature& stores_in(const seam::Stage& stage) {
  return stage_bit(stage) == VK_SHADER_STAGE_VERTEX_BIT ? vertex_stores : fragment_stores;
}

}  // namespace

RequiredFeatures::RequiredFeatures(VkPhysicalDevice physical_device, PFN_vkGetPhysicalDeviceFeatures2 get_features) {
  Vulkan13 has13{vulkan13.sType};
  Vulkan12 has12{vulkan12.sType, &has13};
  Vulkan11 has11{vulkan11.sType, &has12};
  VkPhysicalDeviceFeatures2 has{features.sType, &has11};
  get_features(physical_device, &has);
  const Features offered{has.features, has11, has12, has13};
  const auto wanted = std::tie(features.features, vulkan11, vulkan12, vulkan13);
  const auto take = [&](const Feature& feature) {
    std::visit([&]<class Version>(
                   VkBool32 Version::* flag) { std::get<Version&>(wanted).*flag = std::get<Version>(offered).*flag; },
               feature.member);
  };
  std::ranges::for_each(required, take);
  std::ranges::for_each(optional, take);
  std::ranges::for_each(by_feature, take, &std::pair<Capability, Feature>::second);
  supported = std::ranges::all_of(required, [&](const Feature& feature) { return feature.is_in(offered); });
}

VkShaderStageFlagBits stage_bit(const seam::Stage& stage) {
  if (stage.module.stage() == spv::ExecutionModel::Vertex) return VK_SHADER_STAGE_VERTEX_BIT;
  return stage.module.stage() == spv::ExecutionModel::Fragment ? VK_SHADER_STAGE_FRAGMENT_BIT
                                                               : VK_SHADER_STAGE_COMPUTE_BIT;
}

bool is_all_known(const seam::Stage& stage) { return first_unknown(stage).empty(); }

bool ShaderSupport::may_store(const seam::Stage& stage) const {
  return stage_bit(stage) == VK_SHADER_STAGE_COMPUTE_BIT || stores_in(stage).is_in(enabled);
}

Result<> ShaderSupport::check(const seam::Stage& stage) const {
  const auto fault = [&](const auto&... parts) { return stage.fault(ErrorCode::unavailable, parts...); };
  if (const std::string unknown = first_unknown(stage); !unknown.empty() && !takes_unknown)
    return fault("needs ", unknown, ", which the engine does not enable; do without it, or adopt a device that has it");
  for (const Instruction& instruction : stage.module.preamble()) {
    if (instruction.op != Op::OpCapability) continue;
    const Capability capability{instruction[0]};
    const auto lacks = [&](std::string_view what) {
      return fault("needs ", what, ", which this device lacks; compile a variant without the capability ",
                   spv::CapabilityToString(capability));
    };
    for (const auto& [known, feature] : by_feature) {
      if (known == capability && !feature.is_in(enabled)) return lacks(feature.name);
    }
    if (const auto* operation = need_of(capability, by_subgroup_operation);
        operation != nullptr && ((subgroup_operations & *operation) == 0 ||
                                 ((subgroup_stages & stage_bit(stage)) == 0 && uses_subgroups(stage)))) {
      return lacks("a subgroup operation in its stage");
    }
  }

  const auto written = std::ranges::find_if(
      stage.variables, [](const seam::Variable& variable) { return variable.set && variable.written; });
  if (may_store(stage) || (written == stage.variables.end() && !stage.writes_by_address)) return {};
  return fault("writes ",
               written != stage.variables.end() ? seam::text("\"", written->name, "\"") : "through a buffer reference",
               ", which needs ", stores_in(stage).name, ", and this device lacks that; write it in a compute pass");
}

}  // namespace fenceline::vulkan
