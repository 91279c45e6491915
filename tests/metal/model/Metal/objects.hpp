// Metal's objects, as a program sees them. ../objects.hpp derives what they really are.
#pragma once

#include "enums.hpp"

namespace fenceline::model {
NS::String* timestamp_name();
}

namespace MTL {

using NS::UInteger;
using Timestamp = std::uint64_t;

struct CompileOptions;
struct ComputePassDescriptor;
struct ComputePipelineDescriptor;
struct ComputePipelineReflection;
struct CounterSampleBufferDescriptor;
struct DepthStencilDescriptor;
struct RenderPassDescriptor;
struct RenderPipelineDescriptor;
struct SamplerDescriptor;
struct TextureDescriptor;

struct Origin {
  Origin(UInteger column, UInteger row, UInteger plane) : x(column), y(row), z(plane) {}
  UInteger x, y, z;
};
struct Size {
  Size() = default;
  Size(UInteger columns, UInteger rows, UInteger planes) : width(columns), height(rows), depth(planes) {}
  UInteger width, height, depth;
};
struct SizeAndAlign {
  UInteger size, align;
};
struct Viewport {
  double originX, originY, width, height, znear, zfar;
};
struct ScissorRect {
  UInteger x, y, width, height;
};
struct CounterResultTimestamp {
  std::uint64_t timestamp;
};

class Resource : public NS::Object {
 public:
  void setLabel(const NS::String* label);
  [[nodiscard]] StorageMode storageMode() const;
  [[nodiscard]] UInteger allocatedSize() const;
};

class Buffer : public Resource {
 public:
  void* contents();
};

class Texture : public Resource {
 public:
  [[nodiscard]] TextureType textureType() const;
  [[nodiscard]] PixelFormat pixelFormat() const;
  [[nodiscard]] UInteger width() const;
  [[nodiscard]] UInteger height() const;
  Texture* newTextureView(PixelFormat format, TextureType type, NS::Range levels, NS::Range slices);
};

class SamplerState : public NS::Object {};
class DepthStencilState : public NS::Object {};
class Function : public NS::Object {};
class RenderPipelineState : public NS::Object {};
class ComputePipelineState : public NS::Object {};
class Drawable : public NS::Object {};

class Library : public NS::Object {
 public:
  Function* newFunction(const NS::String* name);
};

extern NS::String* const CommonCounterSetTimestamp;

class CounterSet : public NS::Object {
 public:
  [[nodiscard]] NS::String* name() const { return fenceline::model::timestamp_name(); }
};

class CounterSampleBuffer : public NS::Object {
 public:
  NS::Data* resolveCounterRange(NS::Range range);
};

class CommandEncoder : public NS::Object {
 public:
  void setLabel(const NS::String* label);
  void endEncoding();
};

class RenderCommandEncoder : public CommandEncoder {
 public:
  void setRenderPipelineState(const RenderPipelineState* state);
  void setDepthStencilState(const DepthStencilState* state);
  void setCullMode(CullMode mode);
  void setFrontFacingWinding(Winding winding);
  void setDepthBias(float bias, float slope, float clamp);
  void setStencilReferenceValue(std::uint32_t reference);
  void setViewport(Viewport viewport);
  void setScissorRect(ScissorRect scissor);

  void setVertexBytes(const void* bytes, UInteger length, UInteger index);
  void setVertexBuffer(const Buffer* buffer, UInteger offset, UInteger index);
  void setVertexBufferOffset(UInteger offset, UInteger index);
  void setVertexTexture(const Texture* texture, UInteger index);
  void setVertexSamplerState(const SamplerState* sampler, UInteger index);
  void setFragmentBytes(const void* bytes, UInteger length, UInteger index);
  void setFragmentBuffer(const Buffer* buffer, UInteger offset, UInteger index);
  void setFragmentTexture(const Texture* texture, UInteger index);
  void setFragmentSamplerState(const SamplerState* sampler, UInteger index);

  void drawPrimitives(PrimitiveType primitive, UInteger first, UInteger count, UInteger instances,
                      UInteger first_instance);
  void drawPrimitives(PrimitiveType primitive, const Buffer* indirect, UInteger indirect_offset);
  void drawIndexedPrimitives(PrimitiveType primitive, UInteger count, IndexType type, const Buffer* indices,
                             UInteger offset, UInteger instances, NS::Integer base_vertex, UInteger first_instance);
  void drawIndexedPrimitives(PrimitiveType primitive, IndexType type, const Buffer* indices, UInteger offset,
                             const Buffer* indirect, UInteger indirect_offset);
};

class ComputeCommandEncoder : public CommandEncoder {
 public:
  void setComputePipelineState(const ComputePipelineState* state);
  void setBytes(const void* bytes, UInteger length, UInteger index);
  void setBuffer(const Buffer* buffer, UInteger offset, UInteger index);
  void setTexture(const Texture* texture, UInteger index);
  void setSamplerState(const SamplerState* sampler, UInteger index);
  void dispatchThreadgroups(Size groups, Size threads);
  void dispatchThreadgroups(const Buffer* indirect, UInteger offset, Size threads);
};

class BlitCommandEncoder : public CommandEncoder {
 public:
  void copyFromBuffer(const Buffer* source, UInteger from, const Buffer* target, UInteger to, UInteger size);
  void copyFromBuffer(const Buffer* source, UInteger offset, UInteger row_bytes, UInteger image_bytes, Size size,
                      const Texture* target, UInteger slice, UInteger level, Origin origin, BlitOption option);
  void copyFromTexture(const Texture* source, UInteger slice, UInteger level, Origin origin, Size size,
                       const Buffer* target, UInteger offset, UInteger row_bytes, UInteger image_bytes,
                       BlitOption option);
  void copyFromTexture(const Texture* source, UInteger slice, UInteger level, Origin origin, Size size,
                       const Texture* target, UInteger target_slice, UInteger target_level, Origin target_origin);
  void fillBuffer(const Buffer* buffer, NS::Range range, std::uint8_t value);
  void generateMipmaps(const Texture* texture);
};

class CommandBuffer : public NS::Object {
 public:
  RenderCommandEncoder* renderCommandEncoder(const RenderPassDescriptor* descriptor);
  ComputeCommandEncoder* computeCommandEncoder(const ComputePassDescriptor* descriptor);
  BlitCommandEncoder* blitCommandEncoder();
  void presentDrawable(const Drawable* drawable);
  void commit();
  void waitUntilCompleted();
  [[nodiscard]] CommandBufferStatus status() const;
  [[nodiscard]] NS::Error* error() const;
};

class CommandQueue : public NS::Object {
 public:
  CommandBuffer* commandBufferWithUnretainedReferences();
};

class Device : public NS::Object {
 public:
  [[nodiscard]] NS::String* name() const;
  [[nodiscard]] bool lowPower() const;
  [[nodiscard]] bool hasUnifiedMemory() const;
  [[nodiscard]] std::uint64_t recommendedMaxWorkingSetSize() const;
  [[nodiscard]] UInteger currentAllocatedSize() const;
  [[nodiscard]] UInteger maxBufferLength() const;
  bool supportsFamily(GPUFamily family);
  bool supportsTextureSampleCount(UInteger count);
  bool supportsCounterSampling(CounterSamplingPoint point);
  [[nodiscard]] bool supports32BitFloatFiltering() const;
  [[nodiscard]] bool supports32BitMSAA() const;
  [[nodiscard]] bool supportsBCTextureCompression() const;
  [[nodiscard]] NS::Array* counterSets() const;
  void sampleTimestamps(Timestamp* cpu, Timestamp* gpu);
  SizeAndAlign heapTextureSizeAndAlign(const TextureDescriptor* descriptor);

  CommandQueue* newCommandQueue(UInteger max_command_buffers);
  Buffer* newBuffer(UInteger length, ResourceOptions options);
  Texture* newTexture(const TextureDescriptor* descriptor);
  SamplerState* newSamplerState(const SamplerDescriptor* descriptor);
  DepthStencilState* newDepthStencilState(const DepthStencilDescriptor* descriptor);
  CounterSampleBuffer* newCounterSampleBuffer(const CounterSampleBufferDescriptor* descriptor, NS::Error** error);
  Library* newLibrary(const NS::String* source, const CompileOptions* options, NS::Error** error);
  RenderPipelineState* newRenderPipelineState(const RenderPipelineDescriptor* descriptor, NS::Error** error);
  ComputePipelineState* newComputePipelineState(const ComputePipelineDescriptor* descriptor, PipelineOption options,
                                                ComputePipelineReflection* const* reflection, NS::Error** error);
};

NS::Array* CopyAllDevices();

}  // namespace MTL
