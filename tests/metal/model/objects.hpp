// What Metal's objects are inside the model.
#pragma once

#include <atomic>
#include <fenceline/seam/backend.hpp>
#include <fenceline/seam/program.hpp>
#include <map>
#include <mutex>

#include "formats.hpp"
#include "model.hpp"

namespace fenceline::model {

using NS::UInteger;
template <class T>
using Ref = NS::SharedPtr<T>;

template <class... Parts>
void require(bool rule, const Parts&... message) {
  if (!rule) fault(seam::text(message...));
}

inline std::uint32_t narrow(UInteger value) { return static_cast<std::uint32_t>(value); }

void require_alive(const NS::Object* object);
void require_pool(const char* call);
/// Whether a call that may return nil should, for fail_allocation_after. Such calls need a pool, too.
bool allocation_fails(const char* call);

/// The model's own class of an object, which must be alive.
template <class Inner>
Inner& live(const NS::Object* object) {
  require_alive(object);
  return *static_cast<Inner*>(const_cast<NS::Object*>(object));
}

template <class T>
T* autoreleased(T* object) {
  object->autorelease();
  return object;
}

/// An autoreleased error.
NS::Error* make_error(const std::string& reason);

/// A command buffer's unretained reference. Freeing the object before this has gone is a fault once it is committed.
class Use {
 public:
  explicit Use(const NS::Object* object);
  Use(const Use&) = delete;
  ~Use();
  void commit();

 private:
  const NS::Object* object_;
  bool committed_ = false;
};

/// The value of a result that only a fault of the model or of its driver can spoil.
template <class T>
T must(Result<T> result) {
  if (!result) fault("Vulkan failed beneath the model: " + result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

struct Device : MTL::Device {
  Mac mac = model::mac;
  std::unique_ptr<seam::Backend> vulkan;
  std::atomic<std::uint64_t> allocated = 0;

  // For the GPU's thread alone.
  std::vector<std::unique_ptr<seam::Buffer>> scratch;
  std::unique_ptr<seam::CommandList> list;
  std::uint64_t submissions = 0;
};

/// A resource's share of its device.
struct Allocation {
  Allocation() = default;
  Allocation(const Allocation&) = delete;
  ~Allocation() { device->allocated -= bytes; }
  void take(Device& from, std::uint64_t size, MTL::StorageMode mode);

  Ref<Device> device;
  std::uint64_t bytes = 0;
  MTL::StorageMode storage{};
};

struct Buffer : MTL::Buffer {
  Allocation allocation;
  std::unique_ptr<seam::Buffer> vulkan;
  std::uint64_t length = 0;

  /// A place with so many bytes after it.
  [[nodiscard]] seam::BufferAt at(UInteger offset, UInteger bytes, UInteger alignment, const char* what) const;
};

struct Texture : MTL::Texture {
  Allocation allocation;
  std::unique_ptr<seam::Texture> owned;
  Ref<Texture> parent;  ///< of a view
  MTL::TextureType type{};
  MTL::PixelFormat format{};
  MTL::TextureUsage usage{};
  MipRange mips{};
  bool framebuffer_only = false;
  bool announced = false;  ///< to Vulkan, by the GPU's thread

  Texture& root() { return parent ? parent->root() : *this; }
  seam::Texture* vulkan() { return root().owned.get(); }
  Extent size() { return mip_size(vulkan()->shape.size, mips.first); }
  /// One of its images, which must exist.
  seam::Subresource image(UInteger level, UInteger slice);
};

struct SamplerState : MTL::SamplerState {
  Sampler sampler{};
  bool mipmapped = false;
};

struct DepthStencilState : MTL::DepthStencilState {
  DepthState state{};
  bool uses_stencil = false;
};

struct CounterSampleBuffer : MTL::CounterSampleBuffer {
  std::vector<std::uint64_t> stamps;
};
/// The GPU's clock ticks once in so many nanoseconds.
inline constexpr std::uint64_t gpu_tick = 4;

/// One argument of an entry point, as the MSL text has it.
struct Argument {
  enum Table { buffer, texture, sampler } table{};
  enum Role { binding, constants, sizes } role{};
  UInteger slot = 0;
  std::uint32_t group = 0;
  std::uint32_t index = 0;  ///< its binding
  std::uint32_t count = 1;  ///< of an array of textures or samplers; one of buffers has an argument for each
  std::string type;         ///< with its address space and access
  std::string name;
  std::optional<UInteger> size_entry;  ///< where the code reads this buffer's length
};

/// An entry point, with the SPIR-V that stands for it.
struct Code {
  std::string name;
  std::vector<std::uint32_t> spirv;
  std::string stage;
  std::vector<Argument> arguments;
  std::vector<UInteger> attributes;
  std::map<std::string, std::string> varyings;  ///< their types, by their `user` names
  UInteger constants_alignment = 4;
};

struct Function : MTL::Function {
  std::shared_ptr<const Code> code;
};

/// What is part of a pipeline to Vulkan, and state of the encoder to Metal.
struct RasterState {
  MTL::PrimitiveType primitive{};
  MTL::CullMode cull = MTL::CullModeNone;
  MTL::Winding front = MTL::WindingClockwise;
  DepthState depth{.compare = Compare::always, .write = false};
};

struct RenderPipelineState : MTL::RenderPipelineState {
  struct Stream {
    UInteger slot = 0;
    std::uint32_t stride = 0;
    bool per_instance = false;
    std::uint32_t reach = 0;  ///< the end of its last attribute
    std::vector<VertexAttribute> attributes{};
  };

  /// The Vulkan pipeline for a state. For the GPU's thread alone.
  const seam::Pipeline* variant(const RasterState& state);

  Ref<Device> device;
  std::shared_ptr<const Code> vertex;
  std::shared_ptr<const Code> fragment;
  seam::Program program;
  std::vector<Stream> streams;
  std::vector<ColorOutput> colors;
  Format depth{};
  Format stencil{};
  std::uint32_t samples = 1;
  bool alpha_to_coverage = false;
  std::map<std::vector<float>, std::unique_ptr<seam::Pipeline>> variants;
};

struct ComputePipelineState : MTL::ComputePipelineState {
  Ref<Device> device;
  std::shared_ptr<const Code> code;
  seam::Program program;
  UInteger max_threads = 0;
  std::unique_ptr<seam::Pipeline> vulkan;
};

}  // namespace fenceline::model
