#include "features.hpp"

#include <algorithm>

namespace fenceline::metal {

Result<> check_capabilities(const seam::Stage& stage) {
  using enum spv::Capability;
  // Geometry and Tessellation stand for gl_PrimitiveID, and DrawParameters for the base vertex and instance.
  constexpr spv::Capability known[] = {Matrix,
                                       Shader,
                                       Geometry,
                                       Tessellation,
                                       Float16,
                                       Int8,
                                       Int16,
                                       Int64,
                                       ImageQuery,
                                       DerivativeControl,
                                       ImageGatherExtended,
                                       UniformBufferArrayDynamicIndexing,
                                       SampledImageArrayDynamicIndexing,
                                       StorageBufferArrayDynamicIndexing,
                                       StorageImageArrayDynamicIndexing,
                                       ShaderNonUniform,
                                       SampledImageArrayNonUniformIndexing,
                                       ClipDistance,
                                       ImageCubeArray,
                                       SampledCubeArray,
                                       SampleRateShading,
                                       InterpolationFunction,
                                       MinLod,
                                       StorageImageExtendedFormats,
                                       StorageImageReadWithoutFormat,
                                       StorageImageWriteWithoutFormat,
                                       DrawParameters,
                                       StorageBuffer16BitAccess,
                                       UniformAndStorageBuffer16BitAccess,
                                       StoragePushConstant16,
                                       StorageInputOutput16,
                                       StorageBuffer8BitAccess,
                                       UniformAndStorageBuffer8BitAccess,
                                       StoragePushConstant8,
                                       DemoteToHelperInvocation,
                                       GroupNonUniform,
                                       GroupNonUniformVote,
                                       GroupNonUniformArithmetic,
                                       GroupNonUniformBallot,
                                       GroupNonUniformShuffle,
                                       GroupNonUniformShuffleRelative,
                                       GroupNonUniformQuad};
  for (const seam::spirv::Instruction& instruction : stage.module.preamble()) {
    const spv::Capability capability{instruction[0]};
    if (instruction.op != spv::Op::OpCapability || std::ranges::count(known, capability) > 0) continue;
    return stage.fault(ErrorCode::unavailable, "needs the capability ", spv::CapabilityToString(capability), " (",
                       instruction[0], "), which the Metal backend lacks; compile a variant without it");
  }
  return {};
}

}  // namespace fenceline::metal
