// The values of Metal's enums, as far as the model knows them.
#pragma once

#include <Foundation/Foundation.hpp>

namespace MTL {

// clang-format off
enum GPUFamily : NS::Integer { GPUFamilyMac2 = 2002 };
enum StorageMode : NS::UInteger {
  StorageModeShared = 0, StorageModeManaged = 1, StorageModePrivate = 2, StorageModeMemoryless = 3,
};
using ResourceOptions = NS::UInteger;
enum : ResourceOptions {
  ResourceCPUCacheModeWriteCombined = 1, ResourceStorageModeShared = 0, ResourceStorageModeManaged = 16,
  ResourceStorageModePrivate = 32, ResourceHazardTrackingModeUntracked = 256,
};
enum TextureType : NS::UInteger {
  TextureType2D = 2, TextureType2DArray = 3, TextureType2DMultisample = 4, TextureTypeCube = 5, TextureTypeCubeArray = 6,
  TextureType3D = 7,
 
};
using TextureUsage = NS::UInteger;
enum : TextureUsage {
  TextureUsageUnknown = 0, TextureUsageShaderRead = 1, TextureUsageShaderWrite = 2, TextureUsageRenderTarget = 4,
  TextureUsagePixelFormatView = 16,
};
enum PixelFormat : NS::UInteger {
  PixelFormatInvalid = 0, PixelFormatR8Unorm = 10, PixelFormatR16Float = 25, PixelFormatRG8Unorm = 30,
  PixelFormatR32Uint = 53, PixelFormatR32Float = 55, PixelFormatRG16Unorm = 60, PixelFormatRG16Snorm = 62,
  PixelFormatRG16Float = 65, PixelFormatRGBA8Unorm = 70, PixelFormatRGBA8Unorm_sRGB = 71, PixelFormatRGBA8Snorm = 72,
  PixelFormatRGBA8Uint = 73, PixelFormatBGRA8Unorm = 80, PixelFormatBGRA8Unorm_sRGB = 81, PixelFormatRGB10A2Unorm = 90,
  PixelFormatRG11B10Float = 92, PixelFormatRG32Uint = 103, PixelFormatRG32Float = 105, PixelFormatRGBA16Unorm = 110,
  PixelFormatRGBA16Snorm = 112, PixelFormatRGBA16Uint = 113, PixelFormatRGBA16Float = 115, PixelFormatRGBA32Uint = 123,
  PixelFormatRGBA32Float = 125, PixelFormatBC1_RGBA = 130, PixelFormatBC1_RGBA_sRGB = 131, PixelFormatBC3_RGBA = 134,
  PixelFormatBC3_RGBA_sRGB = 135, PixelFormatBC4_RUnorm = 140, PixelFormatBC5_RGUnorm = 142,
  PixelFormatBC6H_RGBUfloat = 151, PixelFormatBC7_RGBAUnorm = 152, PixelFormatBC7_RGBAUnorm_sRGB = 153,
  PixelFormatDepth16Unorm = 250, PixelFormatDepth32Float = 252, PixelFormatDepth32Float_Stencil8 = 260,
};
enum VertexFormat : NS::UInteger {
  VertexFormatInvalid = 0, VertexFormatUChar4 = 3, VertexFormatUChar4Normalized = 9, VertexFormatChar4Normalized = 12,
  VertexFormatUShort4 = 15, VertexFormatUShort2Normalized = 19, VertexFormatUShort4Normalized = 21,
  VertexFormatShort2Normalized = 22, VertexFormatShort4Normalized = 24, VertexFormatHalf2 = 25, VertexFormatHalf4 = 27,
  VertexFormatFloat = 28, VertexFormatFloat2 = 29, VertexFormatFloat3 = 30, VertexFormatFloat4 = 31,
  VertexFormatUInt = 36, VertexFormatUInt2 = 37, VertexFormatUInt4 = 39, VertexFormatUInt1010102Normalized = 41,
};
enum VertexStepFunction : NS::UInteger { VertexStepFunctionPerVertex = 1, VertexStepFunctionPerInstance = 2 };
enum SamplerMinMagFilter : NS::UInteger { SamplerMinMagFilterNearest = 0, SamplerMinMagFilterLinear = 1 };
enum SamplerMipFilter : NS::UInteger {
  SamplerMipFilterNotMipmapped = 0, SamplerMipFilterNearest = 1, SamplerMipFilterLinear = 2,
};
enum SamplerAddressMode : NS::UInteger {
  SamplerAddressModeClampToEdge = 0, SamplerAddressModeRepeat = 2, SamplerAddressModeMirrorRepeat = 3,
};
enum CompareFunction : NS::UInteger {
  CompareFunctionNever = 0, CompareFunctionLess = 1, CompareFunctionEqual = 2, CompareFunctionLessEqual = 3,
  CompareFunctionGreater = 4, CompareFunctionNotEqual = 5, CompareFunctionGreaterEqual = 6, CompareFunctionAlways = 7,
};
enum StencilOperation : NS::UInteger {
  StencilOperationKeep = 0, StencilOperationZero = 1, StencilOperationReplace = 2, StencilOperationIncrementClamp = 3,
  StencilOperationDecrementClamp = 4, StencilOperationInvert = 5, StencilOperationIncrementWrap = 6,
  StencilOperationDecrementWrap = 7,
};
enum BlendFactor : NS::UInteger {
  BlendFactorZero = 0, BlendFactorOne = 1, BlendFactorSourceColor = 2, BlendFactorOneMinusSourceColor = 3,
  BlendFactorSourceAlpha = 4, BlendFactorOneMinusSourceAlpha = 5, BlendFactorDestinationColor = 6,
  BlendFactorOneMinusDestinationColor = 7, BlendFactorDestinationAlpha = 8, BlendFactorOneMinusDestinationAlpha = 9,
};
enum BlendOperation : NS::UInteger {
  BlendOperationAdd = 0, BlendOperationSubtract = 1, BlendOperationReverseSubtract = 2, BlendOperationMin = 3,
  BlendOperationMax = 4,
};
using ColorWriteMask = NS::UInteger;
enum : ColorWriteMask {
  ColorWriteMaskNone = 0, ColorWriteMaskRed = 8, ColorWriteMaskGreen = 4, ColorWriteMaskBlue = 2,
  ColorWriteMaskAlpha = 1, ColorWriteMaskAll = 15,
};
enum LanguageVersion : NS::UInteger { LanguageVersion2_3 = 131075 };
using PipelineOption = NS::UInteger;
enum : PipelineOption { PipelineOptionNone = 0 };
enum LoadAction : NS::UInteger { LoadActionDontCare = 0, LoadActionLoad = 1, LoadActionClear = 2 };
enum StoreAction : NS::UInteger {
  StoreActionDontCare = 0, StoreActionStore = 1, StoreActionMultisampleResolve = 2,
  StoreActionStoreAndMultisampleResolve = 3,
};
enum PrimitiveType : NS::UInteger {
  PrimitiveTypePoint = 0, PrimitiveTypeLine = 1, PrimitiveTypeLineStrip = 2, PrimitiveTypeTriangle = 3,
  PrimitiveTypeTriangleStrip = 4,
};
enum IndexType : NS::UInteger { IndexTypeUInt16 = 0, IndexTypeUInt32 = 1 };
enum CullMode : NS::UInteger { CullModeNone = 0, CullModeFront = 1, CullModeBack = 2 };
enum Winding : NS::UInteger { WindingClockwise = 0, WindingCounterClockwise = 1 };
enum DispatchType : NS::UInteger { DispatchTypeSerial = 0, DispatchTypeConcurrent = 1 };
using BlitOption = NS::UInteger;
enum : BlitOption { BlitOptionNone = 0, BlitOptionDepthFromDepthStencil = 1 };
enum CommandBufferStatus : NS::UInteger {
  CommandBufferStatusNotEnqueued = 0, CommandBufferStatusCommitted = 2, CommandBufferStatusCompleted = 4,
  CommandBufferStatusError = 5,
};
enum CounterSamplingPoint : NS::UInteger { CounterSamplingPointAtStageBoundary = 0 };
// clang-format on

}  // namespace MTL
