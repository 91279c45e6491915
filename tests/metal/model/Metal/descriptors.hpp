// Metal's descriptors, with the defaults that Apple documents. The public fields are for the model alone.
#pragma once

#include <array>

#include "objects.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MODEL_VALUE(Type, field, setter, ...) \
  void setter(Type value) { field = value; }  \
  Type field { __VA_ARGS__ }
#define MODEL_OBJECT(Class, field, setter)                                              \
  void setter(const Class* value) { field = NS::RetainPtr(const_cast<Class*>(value)); } \
  NS::SharedPtr<Class> field
// NOLINTEND(bugprone-macro-parentheses)

namespace fenceline::model {

[[noreturn]] void fault(const std::string& message);

/// A descriptor's fixed array of lesser descriptors.
template <class Item, std::size_t size>
struct Items {
  Item* object(NS::UInteger index) {
    if (index >= size) fault("index " + std::to_string(index) + " is beyond a descriptor's " + std::to_string(size));
    return &items[index];
  }
  std::array<Item, size> items{};
};

}  // namespace fenceline::model

namespace MTL {

struct ClearColor {
  ClearColor(double r, double g, double b, double a) : red(r), green(g), blue(b), alpha(a) {}
  double red, green, blue, alpha;
};

struct TextureDescriptor : NS::Allocatable<TextureDescriptor> {
  MODEL_VALUE(TextureType, type, setTextureType, TextureType2D);
  MODEL_VALUE(PixelFormat, format, setPixelFormat, PixelFormatRGBA8Unorm);
  MODEL_VALUE(NS::UInteger, columns, setWidth, 1);
  MODEL_VALUE(NS::UInteger, rows, setHeight, 1);
  MODEL_VALUE(NS::UInteger, planes, setDepth, 1);
  MODEL_VALUE(NS::UInteger, slices, setArrayLength, 1);
  MODEL_VALUE(NS::UInteger, levels, setMipmapLevelCount, 1);
  MODEL_VALUE(NS::UInteger, samples, setSampleCount, 1);
  MODEL_VALUE(TextureUsage, uses, setUsage, TextureUsageShaderRead);
  MODEL_VALUE(StorageMode, storage, setStorageMode, StorageModeManaged);
};

struct SamplerDescriptor : NS::Allocatable<SamplerDescriptor> {
  MODEL_VALUE(SamplerMinMagFilter, magnify, setMagFilter, SamplerMinMagFilterNearest);
  MODEL_VALUE(SamplerMinMagFilter, minify, setMinFilter, SamplerMinMagFilterNearest);
  MODEL_VALUE(SamplerMipFilter, mip, setMipFilter, SamplerMipFilterNotMipmapped);
  MODEL_VALUE(SamplerAddressMode, s, setSAddressMode, SamplerAddressModeClampToEdge);
  MODEL_VALUE(SamplerAddressMode, t, setTAddressMode, SamplerAddressModeClampToEdge);
  MODEL_VALUE(SamplerAddressMode, r, setRAddressMode, SamplerAddressModeClampToEdge);
  MODEL_VALUE(NS::UInteger, anisotropy, setMaxAnisotropy, 1);
  MODEL_VALUE(CompareFunction, compare, setCompareFunction, CompareFunctionNever);
};

struct StencilDescriptor : NS::Allocatable<StencilDescriptor> {
  MODEL_VALUE(CompareFunction, compare, setStencilCompareFunction, CompareFunctionAlways);
  MODEL_VALUE(StencilOperation, fail, setStencilFailureOperation, StencilOperationKeep);
  MODEL_VALUE(StencilOperation, depth_fail, setDepthFailureOperation, StencilOperationKeep);
  MODEL_VALUE(StencilOperation, pass, setDepthStencilPassOperation, StencilOperationKeep);
  MODEL_VALUE(std::uint32_t, read_mask, setReadMask, ~0U);
  MODEL_VALUE(std::uint32_t, write_mask, setWriteMask, ~0U);
};

struct DepthStencilDescriptor : NS::Allocatable<DepthStencilDescriptor> {
  MODEL_VALUE(CompareFunction, compare, setDepthCompareFunction, CompareFunctionAlways);
  MODEL_VALUE(bool, write, setDepthWriteEnabled, false);
  MODEL_OBJECT(StencilDescriptor, front, setFrontFaceStencil);
  MODEL_OBJECT(StencilDescriptor, back, setBackFaceStencil);
};

struct CompileOptions : NS::Allocatable<CompileOptions> {
  MODEL_VALUE(LanguageVersion, version, setLanguageVersion, LanguageVersion2_3);
  MODEL_VALUE(bool, invariance, setPreserveInvariance, false);
};

struct VertexAttributeDescriptor {
  MODEL_VALUE(VertexFormat, type, setFormat, VertexFormatInvalid);
  MODEL_VALUE(NS::UInteger, start, setOffset, 0);
  MODEL_VALUE(NS::UInteger, slot, setBufferIndex, 0);
};

struct VertexBufferLayoutDescriptor {
  MODEL_VALUE(NS::UInteger, bytes, setStride, 0);
  MODEL_VALUE(VertexStepFunction, step, setStepFunction, VertexStepFunctionPerVertex);
};

struct VertexDescriptor : NS::Allocatable<VertexDescriptor> {
  auto* attributes() { return &inputs; }
  auto* layouts() { return &buffers; }

  fenceline::model::Items<VertexAttributeDescriptor, 31> inputs;
  fenceline::model::Items<VertexBufferLayoutDescriptor, 31> buffers;
};

struct RenderPipelineColorAttachmentDescriptor {
  MODEL_VALUE(PixelFormat, format, setPixelFormat, PixelFormatInvalid);
  MODEL_VALUE(ColorWriteMask, mask, setWriteMask, ColorWriteMaskAll);
  MODEL_VALUE(bool, blend, setBlendingEnabled, false);
  MODEL_VALUE(BlendFactor, source_rgb, setSourceRGBBlendFactor, BlendFactorOne);
  MODEL_VALUE(BlendFactor, target_rgb, setDestinationRGBBlendFactor, BlendFactorZero);
  MODEL_VALUE(BlendOperation, rgb, setRgbBlendOperation, BlendOperationAdd);
  MODEL_VALUE(BlendFactor, source_alpha, setSourceAlphaBlendFactor, BlendFactorOne);
  MODEL_VALUE(BlendFactor, target_alpha, setDestinationAlphaBlendFactor, BlendFactorZero);
  MODEL_VALUE(BlendOperation, alpha, setAlphaBlendOperation, BlendOperationAdd);
};

struct RenderPipelineDescriptor : NS::Allocatable<RenderPipelineDescriptor> {
  auto* colorAttachments() { return &colors; }
  MODEL_OBJECT(NS::String, name, setLabel);
  MODEL_OBJECT(Function, vertex, setVertexFunction);
  MODEL_OBJECT(Function, fragment, setFragmentFunction);
  MODEL_OBJECT(VertexDescriptor, streams, setVertexDescriptor);
  MODEL_VALUE(PixelFormat, depth, setDepthAttachmentPixelFormat, PixelFormatInvalid);
  MODEL_VALUE(PixelFormat, stencil, setStencilAttachmentPixelFormat, PixelFormatInvalid);
  MODEL_VALUE(NS::UInteger, samples, setRasterSampleCount, 1);
  MODEL_VALUE(bool, alpha_to_coverage, setAlphaToCoverageEnabled, false);

  fenceline::model::Items<RenderPipelineColorAttachmentDescriptor, 8> colors;
};

struct ComputePipelineDescriptor : NS::Allocatable<ComputePipelineDescriptor> {
  MODEL_OBJECT(NS::String, name, setLabel);
  MODEL_OBJECT(Function, function, setComputeFunction);
  MODEL_VALUE(NS::UInteger, threads, setMaxTotalThreadsPerThreadgroup, 0);
};

struct RenderPassAttachmentDescriptor {
  MODEL_OBJECT(Texture, target, setTexture);
  MODEL_VALUE(NS::UInteger, mip, setLevel, 0);
  MODEL_VALUE(NS::UInteger, layer, setSlice, 0);
  MODEL_OBJECT(Texture, resolve, setResolveTexture);
  MODEL_VALUE(NS::UInteger, resolve_mip, setResolveLevel, 0);
  MODEL_VALUE(NS::UInteger, resolve_layer, setResolveSlice, 0);
  MODEL_VALUE(LoadAction, load, setLoadAction, LoadActionDontCare);
  MODEL_VALUE(StoreAction, store, setStoreAction, StoreActionDontCare);
};

struct RenderPassColorAttachmentDescriptor : RenderPassAttachmentDescriptor {
  MODEL_VALUE(ClearColor, clear, setClearColor, 0, 0, 0, 1);
};

struct RenderPassDepthAttachmentDescriptor : RenderPassAttachmentDescriptor {
  MODEL_VALUE(double, clear, setClearDepth, 1);
};

struct RenderPassStencilAttachmentDescriptor : RenderPassAttachmentDescriptor {
  MODEL_VALUE(std::uint32_t, clear, setClearStencil, 0);
};

struct RenderPassSampleBufferAttachmentDescriptor {
  MODEL_OBJECT(CounterSampleBuffer, samples, setSampleBuffer);
  MODEL_VALUE(NS::UInteger, start, setStartOfVertexSampleIndex, ~NS::UInteger{0});
  MODEL_VALUE(NS::UInteger, vertex_end, setEndOfVertexSampleIndex, ~NS::UInteger{0});
  MODEL_VALUE(NS::UInteger, fragment_start, setStartOfFragmentSampleIndex, ~NS::UInteger{0});
  MODEL_VALUE(NS::UInteger, end, setEndOfFragmentSampleIndex, ~NS::UInteger{0});
};

struct RenderPassDescriptor : NS::Allocatable<RenderPassDescriptor> {
  auto* colorAttachments() { return &colors; }
  auto* depthAttachment() { return &depth; }
  auto* stencilAttachment() { return &stencil; }
  auto* sampleBufferAttachments() { return &counters; }

  fenceline::model::Items<RenderPassColorAttachmentDescriptor, 8> colors;
  RenderPassDepthAttachmentDescriptor depth;
  RenderPassStencilAttachmentDescriptor stencil;
  fenceline::model::Items<RenderPassSampleBufferAttachmentDescriptor, 1> counters;
};

struct ComputePassSampleBufferAttachmentDescriptor {
  MODEL_OBJECT(CounterSampleBuffer, samples, setSampleBuffer);
  MODEL_VALUE(NS::UInteger, start, setStartOfEncoderSampleIndex, ~NS::UInteger{0});
  MODEL_VALUE(NS::UInteger, end, setEndOfEncoderSampleIndex, ~NS::UInteger{0});
};

struct ComputePassDescriptor : NS::Allocatable<ComputePassDescriptor> {
  auto* sampleBufferAttachments() { return &counters; }
  MODEL_VALUE(DispatchType, order, setDispatchType, DispatchTypeSerial);

  fenceline::model::Items<ComputePassSampleBufferAttachmentDescriptor, 1> counters;
};

struct CounterSampleBufferDescriptor : NS::Allocatable<CounterSampleBufferDescriptor> {
  MODEL_OBJECT(CounterSet, set, setCounterSet);
  MODEL_VALUE(StorageMode, storage, setStorageMode, StorageModeShared);
  MODEL_VALUE(NS::UInteger, count, setSampleCount, 0);
};

}  // namespace MTL

#undef MODEL_VALUE
#undef MODEL_OBJECT
